import type { Sql } from "postgres";
import { Engine } from "../../engine/engine.ts";
import { RecentConversations } from "../../engine/history/conversations.ts";
import type { Sharing } from "../../engine/history/history.ts";
import { errorResponse, retryHeaders, unavailable } from "../door.ts";
import { createGateway, type GatewayOptions } from "../gateway.ts";
import { protocolOf } from "../protocols/registry.ts";
import { Refusal } from "../providers/refusal.ts";
import { Upstreams } from "../providers/upstreams.ts";
import { answerApi } from "./api.ts";
import { causeOf } from "./database.ts";
import { API_PATH, checkKeyStays, type Envelope, envelopeOf, labelsOf } from "./envelope.ts";
import { admitKey } from "./keys.ts";
import { governorOf, modeUnder } from "./policy.ts";
import { PostgresStore } from "./postgres_store.ts";
import { type Think, thinkFor } from "./think.ts";

/** A replica holds more conversations than one user's gateway. */
const HELD_CHARACTERS = 64 * 1024 ** 2;

/** Options of {@linkcode createTeamGateway}. `mode` is for requests that name none. */
export interface TeamOptions
  extends Pick<GatewayOptions, "ledger" | "mode" | "pixelModels" | "upstreams" | "guard"> {
  sql: Sql;
  rules?: Think;
  warn: (message: string) => void;
}

/** The ordinary gateway behind a key: each request gets one on its member's store and policy. */
export function createTeamGateway(
  { sql, rules, ...options }: TeamOptions,
): (request: Request) => Promise<Response> {
  const { ledger, upstreams = {}, warn } = options;
  // A bad upstream stops the replica now, and not each request later.
  new Upstreams(upstreams);
  const recent: Sharing["recent"] = new RecentConversations(HELD_CHARACTERS);

  async function serve(
    request: Request,
    url: URL,
    envelope: Envelope,
    path: string,
  ): Promise<Response> {
    if (path === "/healthz") return Response.json({ status: "ok" });
    if (path === "/readyz") return await sql`select 1`.then(() => Response.json({ status: "ok" }));
    const { method, headers } = request;
    const member = await admitKey(sql, envelope.key);
    const store = new PostgresStore(sql, member.id, { budget: member.budget });
    const think = thinkFor(headers, rules);
    const engine = new Engine({ ...think, store, sharing: { recent, owner: member.id } });
    if (path.startsWith(API_PATH)) {
      return answerApi({ method, path, query: url.searchParams }, { member, engine, ledger });
    }
    checkKeyStays(envelope, url, headers);
    const { mode, ...origin } = labelsOf(envelope, headers);
    const response = await createGateway({
      ...options,
      engine,
      mode: modeUnder(member.policy, mode, options.mode),
      origin: { ...origin, member: member.id },
      base: envelope.base,
      governor: governorOf(member.policy, upstreams),
    })(request);
    if (response.status < 300 || response.status >= 400 || !response.headers.has("location")) {
      return response;
    }
    // A client would follow it with our key's header, and past the policy.
    await response.body?.cancel();
    throw new Refusal(502, "the upstream answered with a redirect. Use its new address.");
  }

  return (request) => {
    const url = new URL(request.url);
    const envelope = envelopeOf(url, request.headers);
    const path = url.pathname.slice(envelope.base.length);
    return serve(request, url, envelope, path).catch((error) => {
      if (!(error instanceof Refusal)) warn(`The database failed (${causeOf(error)}).`);
      const refusal = error instanceof Refusal ? error : unavailable();
      if (!path.startsWith(API_PATH) && path !== "/readyz") {
        return errorResponse(refusal, request, path, protocolOf(request.method, path));
      }
      const { status, message } = refusal;
      return Response.json({ error: { message } }, { status, headers: retryHeaders(refusal) });
    });
  };
}
