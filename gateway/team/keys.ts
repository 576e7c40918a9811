import { createHash, randomBytes } from "node:crypto";
import type { Sql } from "postgres";
import { DEFAULT_BUDGET } from "../../engine/ccr/store.ts";
import { Refusal } from "../providers/refusal.ts";
import type { Policy } from "./policy.ts";

/** An admin reads the organisation's figures. Nobody reads another's content. */
export type Role = "admin" | "member";

/** Whose key a request bears, and what holds for them. */
export interface Member {
  /** `ORGANISATION/NAME`. */
  id: string;
  organisation: string;
  name: string;
  role: Role;
  budget: number;
  policy: Policy;
}

/** Requests a minute. Ten busy agents at once make about a third of it. */
export const DEFAULT_RATE = 600;
const KEY = /^cave_[\da-f]{64}$/;

/** A new key. It has 256 random bits, so a fast hash is enough to keep it. */
export function newKey(): string {
  return `cave_${randomBytes(32).toString("hex")}`;
}

/** What the database holds in a key's place. */
export function hashOf(key: string): string {
  return createHash("sha256").update(key).digest("hex");
}

/**
 * Finds a key's member and counts the request against their rate, in one round trip. Nothing is
 * cached, so a revocation or a new policy holds at once on every replica. Throws a `Refusal`.
 */
export async function admitKey(sql: Sql, key: string | undefined): Promise<Member> {
  if (!key) throw new Refusal(401, "this gateway needs a key. Run caveman login URL.");
  const [row] = !KEY.test(key) ? [] : await sql`
    with who as (
      select m.id, m.organisation, m.name, role, rate, budget, policy
      from keys join members m on m.id = member join organisations o on o.name = organisation
      where hash = ${hashOf(key)} and revoked_at is null
    ), counted as (
      insert into rates select id, floor(extract(epoch from now()) / 60), 1 from who
      on conflict (member) do update set minute = greatest(rates.minute, excluded.minute),
        count = case when rates.minute < excluded.minute then 1 else rates.count + 1 end
      returning count, ceil(60 - extract(second from now())) as wait
    ) select * from who, counted`;
  if (!row) throw new Refusal(401, "this key is unknown or revoked. Ask your admin for a new one.");
  const { id, organisation, name, role, policy, count, wait } = row;
  const rate = row.rate ?? policy.rate ?? DEFAULT_RATE;
  if (count > rate) {
    throw new Refusal(429, `the rule "rate" allows you ${rate} requests a minute.`, wait);
  }
  const budget = row.budget ?? policy.budget ?? DEFAULT_BUDGET;
  return { id, organisation, name, role, budget, policy };
}
