import type { Sql } from "postgres";
import { DURABLE_TYPES } from "../../engine/ccr/object.ts";
import { pruneCutoff, type Pruned } from "../../engine/ccr/store.ts";
import type { Policy } from "./policy.ts";

/** How often an organisation's retention is applied, by whichever replica comes first. */
export const SWEEP_MS = 60 * 60 * 1000;

/** Removes a member's conversations last used before `cutoff`, then the originals that none needs. */
export function pruneMember(
  sql: Sql,
  member: string,
  cutoff: number,
  dryRun = false,
): Promise<Pruned> {
  return sql.begin(async (tx) => {
    await tx`select from members where id = ${member} for no key update`;
    await tx`savepoint untouched`;
    const [talks] = await tx`
      with gone as (
        delete from conversations where member = ${member} and used_at < ${cutoff} returning id)
      select (select count(*) from gone) as count,
        coalesce(sum(length(text) + coalesce(length(pages), 0)), 0) as bytes
      from views where member = ${member} and conversation in (select id from gone)`;
    const [originals] = await tx`
      with gone as (
        delete from originals o where member = ${member} and used_at < ${cutoff}
        and not exists (select from views where (member, handle) = (o.member, o.handle))
        and not exists (
          select from objects where (member, handle, currentness) = (o.member, o.handle, 'current')
          and type = any(${DURABLE_TYPES}::text[]))
        returning length(bytes))
      select count(*), coalesce(sum(length), 0) as bytes from gone`;
    const bytes = talks.bytes + originals.bytes;
    if (dryRun) await tx`rollback to untouched`;
    else await tx`update members set bytes = bytes - ${bytes} where id = ${member}`;
    return { conversations: talks.count, originals: originals.count, bytes };
  });
}

/**
 * Applies the retention of each organisation that has one and was not swept in the last `restMs`.
 * The ledger keeps its sums by day, and loses the rows of single requests.
 */
export async function sweep(sql: Sql, restMs: number, now = Date.now()): Promise<Pruned> {
  const total = { conversations: 0, originals: 0, bytes: 0 };
  const due = await sql<{ name: string; policy: Policy }[]>`
    update organisations set swept_at = ${now}
    where policy->>'retentionMs' is not null and swept_at <= ${now - restMs}
    returning name, policy`;
  for (const { name, policy } of due) {
    const cutoff = pruneCutoff(now, { unusedForMs: policy.retentionMs! });
    for (const { id } of await sql`select id from members where organisation = ${name}`) {
      const pruned = await pruneMember(sql, id, cutoff);
      for (const key of ["conversations", "originals", "bytes"] as const) total[key] += pruned[key];
    }
    await sql`delete from requests where at < ${cutoff} and member like ${`${name}/%`}`;
  }
  return total;
}
