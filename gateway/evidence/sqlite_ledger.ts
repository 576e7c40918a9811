import { SqliteFile, type SqliteOptions } from "../../engine/sqlite.ts";
import type { Usage } from "../protocols/protocol.ts";
import type { Ledger, LedgerEntry, Totals, TotalsFilter } from "./ledger.ts";

// Usage columns are null where the provider reported none. `views` and `reasons` are JSON.
const MIGRATIONS = [
  `
  create table requests (
    at integer not null, launch text, agent text, project text, session text, conversation text,
    protocol text not null, endpoint text not null, model text, mode text not null,
    status integer not null,
    input integer, cache_read integer, cache_write integer, cache_write_long integer, output integer,
    saved_fresh integer, saved_carried integer, tool_tokens integer, retrievals integer,
    views text, reasons text
  );
  create index requests_by_launch on requests (launch) where launch is not null;
`,
  "create index requests_by_session on requests (session) where session is not null",
];

/** A ledger in one SQLite file, which several processes may share. */
export class SqliteLedger implements Ledger {
  readonly #file: SqliteFile;

  constructor(path: string, options: SqliteOptions = {}) {
    this.#file = new SqliteFile(path, MIGRATIONS, options);
  }

  async record({ usage, saving, ...entry }: LedgerEntry): Promise<void> {
    const row = [
      ...[entry.at, entry.launch, entry.agent, entry.project, entry.session, entry.conversation],
      ...[entry.protocol, entry.endpoint, entry.model, entry.mode, entry.status],
      ...[usage?.input, usage?.cacheRead, usage?.cacheWrite, usage?.cacheWriteLong, usage?.output],
      ...[saving?.fresh, saving?.carried, saving?.toolTokens, saving?.retrievals],
      ...[JSON.stringify(saving?.views), JSON.stringify(saving?.reasons)],
    ].map((value) => value ?? null);
    const insert = `insert into requests values (${row.map(() => "?").join()})`;
    await this.#file.use((db) => db.run(insert, ...row));
  }

  totals({ since = 0, ...filter }: TotalsFilter = {}): Promise<Totals> {
    const columns = (["launch", "session"] as const).filter((name) => filter[name] !== undefined);
    const where = `where at >= ?${columns.map((name) => ` and ${name} = ?`).join("")}`;
    const billed = `${where} and endpoint = 'inference'`;
    const values = [since, ...columns.map((name) => filter[name]!)];
    return this.#file.use((db) => {
      const [{ input, cacheRead, cacheWrite, cacheWriteLong, output, ...counts }] = db.all<
        Usage & Omit<Totals, "usage" | "reasons">
      >(
        `select count(*) as requests, count(*) - count(input) as withoutUsage,
          total(json_array_length(views)) filter (where status < 300) as shortened,
          total(retrievals) filter (where status < 300) as retrievals,
          total(saved_fresh + saved_carried - tool_tokens) filter (where status < 300) as savedTokens,
          total(input) as input, total(cache_read) as cacheRead, total(cache_write) as cacheWrite,
          total(cache_write_long) as cacheWriteLong, total(output) as output
        from requests ${billed}`,
        ...values,
      );
      const reasons = db.all<{ key: string; count: number }>(
        `select key, total(value) as count from requests, json_each(reasons) ${where} group by key`,
        ...values,
      );
      const [latest] = db.all<{ session: string }>(
        `select session from requests ${billed} and session is not null order by rowid desc limit 1`,
        ...values,
      );
      return {
        ...counts,
        usage: { input, cacheRead, cacheWrite, cacheWriteLong, output },
        reasons: Object.fromEntries(reasons.map(({ key, count }) => [key, count])),
        session: latest?.session,
      };
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return Promise.resolve(this.#file.close());
  }
}
