import type { Engine } from "../../engine/engine.ts";
import { CavemanError } from "../../engine/errors.ts";
import type { Ledger } from "../evidence/ledger.ts";
import { Refusal } from "../providers/refusal.ts";
import { API_PATH, asLabel } from "./envelope.ts";
import type { Member } from "./keys.ts";

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** What a member may ask of the gateway. `engine` is on their own store. Throws a `Refusal`. */
export async function answerApi(
  { method, path, query }: { method: string; path: string; query: URLSearchParams },
  { member, engine, ledger }: { member: Member; engine: Engine; ledger: Ledger },
): Promise<Response> {
  if (method !== "GET") throw new Refusal(405, "this endpoint takes only GET.");
  const name = path.slice(API_PATH.length);
  const json = (value: unknown): Response => Response.json(value, { headers: PRIVATE });
  const { id, organisation, role } = member;

  if (name === "me") return json({ organisation, member: member.name, role, takesThink: true });
  if (name.startsWith("originals/")) {
    const bytes = await engine.original(name).catch((error) => {
      // It is missing, or was damaged and is now. Any other error is the database's.
      throw error instanceof CavemanError ? new Refusal(404, error.message) : error;
    });
    return new Response(bytes as Uint8Array<ArrayBuffer>, {
      headers: { ...PRIVATE, "content-type": "application/octet-stream" },
    });
  }
  if (name === "tallies") {
    const since = query.get("since") ?? "";
    if (!/^(\d{4}-\d\d-\d\d)?$/.test(since)) throw new Refusal(400, "write since as YYYY-MM-DD.");
    const whose = role === "admin" ? { organisation } : { member: id };
    const { tallies, details } = await ledger.tallies({ since, ...whose });
    const named = <Row extends { member: string }>(row: Row): Row => ({
      ...row,
      member: row.member.slice(organisation.length + 1),
    });
    return json({ tallies: tallies.map(named), details: details.map(named) });
  }
  if (name === "totals") {
    const [launch, session] = ["launch", "session"]
      .map((key) => asLabel(query.get(key) ?? "") || undefined);
    return json(await ledger.totals({ launch, session, member: id }));
  }
  throw new Refusal(404, "there is no such endpoint. The gateway may be older than your Caveman.");
}
