import type { ISql, Row, Sql } from "postgres";
import type {
  Ledger,
  LedgerEntry,
  Tallies,
  TallyFilter,
  Totals,
  TotalsFilter,
} from "../evidence/ledger.ts";
import { recording, selecting, type Statement, totalling, totalsOf } from "../evidence/sql.ts";
import { causeOf } from "./database.ts";

/** Requests are recorded together, this long after the first. A killed replica loses no more. */
const BATCH_MS = 1000;
/** One transaction's worth, which takes well under a statement's time limit. */
const MAX_BATCH = 500;
/** Far more than the streams that can end during an outage, when no new ones begin. */
const MAX_WAITING = 50_000;
/** The SQLSTATE classes of a value that will never fit. */
const BAD_VALUE = /^(22|23|54)/;

/** The ledger of every organisation. No request waits for it, and it outlasts an outage. */
export class PostgresLedger implements Ledger {
  #waiting: LedgerEntry[] = [];
  #timer?: ReturnType<typeof setTimeout>;
  #writing = Promise.resolve();

  constructor(private readonly sql: Sql, private readonly warn: (message: string) => void) {}

  /** Resolves once the entries are queued. */
  record(...entries: LedgerEntry[]): Promise<void> {
    if (this.#waiting.length < MAX_WAITING) this.#waiting.push(...entries);
    else this.warn("The ledger is too far behind, so requests go unrecorded.");
    this.#timer ??= setTimeout(() => this.#flush(), BATCH_MS);
    return Promise.resolve();
  }

  async totals(filter: TotalsFilter = {}): Promise<Totals> {
    await this.#flush();
    const rows = await Promise.all(totalling(filter).map((each) => run(this.sql, each)));
    return totalsOf(...rows as Parameters<typeof totalsOf>);
  }

  async tallies(filter: TallyFilter = {}): Promise<Tallies> {
    await this.#flush();
    const [tallies, details] = await Promise.all(
      (["tallies", "details"] as const).map((table) => run(this.sql, selecting(table, filter))),
    );
    return { tallies, details } as Tallies;
  }

  /** Writes what is waiting. The pool stays open. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.#flush();
    clearTimeout(this.#timer);
  }

  #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#writing = this.#writing.then(async () => {
      const entries = this.#waiting.splice(0);
      while (entries.length) await this.#write(entries.splice(0, MAX_BATCH));
    });
  }

  async #write(entries: LedgerEntry[]): Promise<void> {
    let mayBeCommitted = false;
    try {
      // In one order, so that two replicas never wait for each other's rows.
      const statements = entries.flatMap(recording)
        .map((statement) => ({ statement, order: JSON.stringify(statement) }))
        .sort((a, b) => a.order < b.order ? -1 : Number(a.order > b.order));
      await this.sql.begin(async (tx) => {
        await Promise.all(statements.map(({ statement }) => run(tx, statement)));
        mayBeCommitted = true;
      });
    } catch (error) {
      const isBad = BAD_VALUE.test((error as { code?: string }).code ?? "");
      if (isBad && entries.length > 1) {
        for (const entry of entries) await this.#write([entry]);
        return;
      }
      this.warn(`Cannot write the ledger (${causeOf(error)}).`);
      // A request that is missing does less harm than one that is counted twice.
      if (!isBad && !mayBeCommitted) await this.record(...entries);
    }
  }
}

function run(sql: ISql, [text, ...values]: Statement): Promise<Row[]> {
  let count = 0;
  return sql.unsafe(text.replaceAll("?", () => `$${++count}`), values, { prepare: true });
}
