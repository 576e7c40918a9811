import { SqliteFile, type SqliteOptions } from "../../engine/sqlite.ts";
import type { Ledger, LedgerEntry, Tallies, TallyFilter, Totals, TotalsFilter } from "./ledger.ts";
import { LEDGER_SCHEMA, recording, selecting, totalling, totalsOf } from "./sql.ts";

/** A ledger in one SQLite file, which several processes may share. */
export class SqliteLedger implements Ledger {
  readonly #file: SqliteFile;

  constructor(path: string, options: SqliteOptions = {}) {
    this.#file = new SqliteFile(path, [LEDGER_SCHEMA], options);
  }

  async record(...entries: LedgerEntry[]): Promise<void> {
    const statements = entries.flatMap(recording);
    await this.#file.use((db) =>
      db.transaction(() => statements.forEach((each) => db.run(...each)))
    );
  }

  totals(filter: TotalsFilter = {}): Promise<Totals> {
    const [sums, reasons, session] = totalling(filter);
    return this.#file.use((db) =>
      totalsOf(db.all(...sums), db.all(...reasons), db.all(...session))
    );
  }

  tallies(filter: TallyFilter = {}): Promise<Tallies> {
    return this.#file.use((db) => ({
      tallies: db.all(...selecting("tallies", filter)),
      details: db.all(...selecting("details", filter)),
    }));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return Promise.resolve(this.#file.close());
  }
}
