import type { LedgerEntry, TallyFilter, Totals, TotalsFilter } from "./ledger.ts";
import { KEYS, MEASURES, type Measures, savedTokens, tallyOf } from "./tally.ts";

/** A statement, with `?` for each value. The ledger's SQL is the same in SQLite and PostgreSQL. */
export type Statement = [sql: string, ...values: (string | number | null)[]];

const FACTS = [
  "at",
  "launch",
  "session",
  "conversation",
  "protocol",
  "endpoint",
  "mode",
  "status",
] as const;
const DETAIL_KEYS = ["day", "member", "kind", "name"] as const,
  DETAIL_MEASURES = ["count", "saved"] as const;

const KEY_COLUMNS =
  `"day" text, "member" text, "agent" text, "model" text, "project" text, "tier" bigint`;
const MEASURE_COLUMNS = `
  "requests" bigint not null, "failed" bigint not null, "withoutUsage" bigint not null,
  "prefixFaults" bigint not null, "input" bigint not null, "cacheRead" bigint not null,
  "cacheWrite" bigint not null, "cacheWriteLong" bigint not null, "output" bigint not null,
  "savedInput" bigint not null, "savedCacheRead" bigint not null, "savedCacheWrite" bigint not null,
  "savedCacheWriteLong" bigint not null, "shortened" bigint not null, "elided" bigint not null,
  "retrievals" bigint not null`;

/**
 * Each request has a row, and is also added to its day's, so that reports need not read them all.
 * This is the first migration of both databases, so a new column needs another in each.
 */
export const LEDGER_SCHEMA = `
  create table requests (
    "at" bigint, "launch" text, "session" text, "conversation" text, "protocol" text,
    "endpoint" text, "mode" text, "status" bigint, ${KEY_COLUMNS}, ${MEASURE_COLUMNS}, reasons text
  );
  create index requests_by_launch on requests (launch) where launch is not null;
  create index requests_by_session on requests (session) where session is not null;
  create table tallies (
    ${KEY_COLUMNS}, ${MEASURE_COLUMNS},
    primary key ("day", "member", "agent", "model", "project", "tier")
  );
  create table details (
    "day" text, "member" text, "kind" text, "name" text,
    "count" bigint not null, "saved" bigint not null, primary key ("day", "member", "kind", "name")
  );
`;

const quoted = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(", ");
const insert = (table: string, names: readonly string[]): string =>
  `insert into ${table} (${quoted(names)}) values (${names.map(() => "?").join(", ")})`;
const add = (table: string, keys: readonly string[], measures: readonly string[]): string =>
  `${insert(table, [...keys, ...measures])} on conflict (${quoted(keys)}) do update set ` +
  measures.map((name) => `"${name}" = ${table}."${name}" + excluded."${name}"`).join(", ");
const INSERT_REQUEST = insert("requests", [...FACTS, ...KEYS, ...MEASURES, "reasons"]);
const ADD_TALLY = add("tallies", KEYS, MEASURES),
  ADD_DETAIL = add("details", DETAIL_KEYS, DETAIL_MEASURES);

/** What records one request. */
export function recording(entry: LedgerEntry): Statement[] {
  const { tally, details } = tallyOf(entry);
  const values = [...KEYS, ...MEASURES].map((name) => tally[name]);
  const reasons = JSON.stringify(entry.saving?.reasons ?? {});
  return [
    [INSERT_REQUEST, ...FACTS.map((name) => entry[name] ?? null), ...values, reasons],
    [ADD_TALLY, ...values],
    ...details.map((
      detail,
    ): Statement => [
      ADD_DETAIL,
      ...[...DETAIL_KEYS, ...DETAIL_MEASURES].map((name) => detail[name]),
    ]),
  ];
}

/** What reads the rows of `tallies` or `details`. */
export function selecting(
  table: "tallies" | "details",
  { since = "", member, organisation }: TallyFilter,
): Statement {
  const select = `select * from ${table} where day >= ?`;
  if (member) return [`${select} and member = ?`, since, member];
  if (organisation) return [`${select} and member like ?`, since, `${organisation}/%`];
  return [select, since];
}

/** What reads the sums, the reasons and the latest session that {@linkcode totalsOf} takes. */
export function totalling(
  filter: TotalsFilter,
): [sums: Statement, reasons: Statement, session: Statement] {
  const names = (["launch", "session", "member"] as const).filter((name) =>
    filter[name] !== undefined
  );
  const where = names.map((name) => `${name} = ?`).join(" and ") || "true";
  const values = names.map((name) => filter[name]!);
  const sums = MEASURES.map((name) => `coalesce(sum("${name}"), 0) as "${name}"`).join(", ");
  // Only single requests name a launch or a session. The sums by day are fewer, and outlast them.
  const isByDay = names.every((name) => name === "member");
  const reasons = isByDay
    ? `select '{"' || name || '":1}' as reasons, sum(count) as count from details
       where kind = 'reason' and ${where} group by name`
    : `select reasons, count(*) as count from requests where ${where} group by reasons`;
  return [
    [`select ${sums} from ${isByDay ? "tallies" : "requests"} where ${where}`, ...values],
    [reasons, ...values],
    isByDay ? ["select session from requests where false"] : [
      `select session from requests where ${where} and session is not null order by at desc limit 1`,
      ...values,
    ],
  ];
}

/** The totals, from the rows that {@linkcode totalling} reads. */
export function totalsOf(
  [sums]: Measures[],
  reasonRows: { reasons: string; count: number }[],
  [latest]: { session: string }[],
): Totals {
  const reasons: Record<string, number> = {};
  for (const row of reasonRows) {
    for (const [name, count] of Object.entries<number>(JSON.parse(row.reasons))) {
      reasons[name] = (reasons[name] ?? 0) + count * row.count;
    }
  }
  const { requests, shortened, retrievals, withoutUsage, prefixFaults } = sums;
  const { input, cacheRead, cacheWrite, cacheWriteLong, output } = sums;
  const usage = { input, cacheRead, cacheWrite, cacheWriteLong, output };
  return {
    requests,
    shortened,
    retrievals,
    withoutUsage,
    prefixFaults,
    savedTokens: savedTokens(sums),
    usage,
    reasons,
    session: latest?.session,
  };
}
