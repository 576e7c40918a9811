import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { CavemanError, messageOf } from "./errors.ts";
import { DatabaseFiles, identityOf } from "./sqlite_files.ts";

/** SQLite's own wait blocks every stream of the gateway, so it is short and we retry around it. */
const BLOCKING_WAIT_MS = 10;
/** Far above the longest wait among busy writers, and short enough for an agent not to notice. */
const LOCK_WAIT_MS = 2000;
/** A write-ahead log that has swollen is cut back to this size. */
const WAL_LIMIT_BYTES = 16 * 1024 ** 2;

// SQLite's own words. The runtime gives error codes for statements, but not for `exec`.
const BUSY = /database is locked/, DAMAGED = /is malformed|not a database|malformed database/;
const NO_ROOM = /disk I\/O error|disk is full/;

/** Options of a {@linkcode SqliteFile}. */
export interface SqliteOptions {
  /** Told when a damaged file is set aside. */
  warn?: (message: string) => void;
}

/** An open database, with its statements prepared once. */
export class Connection {
  readonly #statements = new Map<string, StatementSync>();

  constructor(readonly database: DatabaseSync) {}

  /** Runs a query and returns its rows. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** Runs a statement and returns how many rows it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).changes);
  }

  /** The value of a numeric pragma. */
  pragma(name: string): number {
    return this.all<Record<string, number>>(`pragma ${name}`)[0][name];
  }

  /** Runs `work` under the write lock, and commits unless it throws or `commit` is false. */
  transaction<T>(work: () => T, commit = true): T {
    this.run("begin immediate");
    try {
      const result = work();
      if (commit) this.run("commit");
      return result;
    } finally {
      if (this.database.isTransaction) this.run("rollback");
    }
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.database.prepare(sql));
    return statement;
  }
}

/**
 * A private SQLite file that several processes share. It opens on first use, migrates, waits out
 * locks, reopens when the file is replaced, and sets the file aside when it is damaged.
 */
export class SqliteFile {
  #connection?: Connection;
  /** Of the file that was last opened, or tried. */
  #identity = "";

  /** `migrations[n]` takes the schema from version n to n + 1. */
  constructor(
    readonly path: string,
    private readonly migrations: readonly string[],
    private readonly options: SqliteOptions = {},
  ) {}

  /** Runs `work`, again if it met a lock. It must be safe to repeat. */
  async use<T>(work: (connection: Connection) => T, waitMs = LOCK_WAIT_MS): Promise<T> {
    const deadline = performance.now() + waitMs;
    for (let damaged: string | undefined, isCramped = false;;) {
      try {
        return isCramped ? this.#useAlone(work) : work(this.#connect(damaged));
      } catch (error) {
        if (error instanceof CavemanError) throw error;
        const message = messageOf(error);
        if (BUSY.test(message) && performance.now() < deadline) {
          await new Promise((resolve) => setTimeout(resolve, BLOCKING_WAIT_MS * Math.random()));
        } else if (DAMAGED.test(message) && damaged === undefined) {
          damaged = this.#identity;
        } else if (NO_ROOM.test(message) && !this.#connection && !isCramped) {
          isCramped = true;
        } else {
          throw new CavemanError(
            `Cannot use ${this.path}: ${message}. Check its permissions, the free disk space and what else has it open.`,
            { cause: error },
          );
        }
      }
    }
  }

  /** Closes the file. A later use opens it again. */
  close(): void {
    this.#connection?.database.close();
    this.#connection = undefined;
  }

  /** `damaged` identifies a file to set aside, unless another process has done so. */
  #connect(damaged?: string): Connection {
    const isCurrent = this.#identity !== damaged && identityOf(this.path) === this.#identity;
    if (this.#connection && isCurrent) return this.#connection;
    using files = new DatabaseFiles(this.path);
    if (identityOf(this.path) === damaged) this.#setAside(files);
    this.close();
    files.prepare();
    this.#identity = identityOf(this.path);
    const connection = new Connection(new DatabaseSync(this.path, { timeout: BLOCKING_WAIT_MS }));
    try {
      this.#migrate(connection);
    } catch (error) {
      connection.database.close();
      throw error;
    }
    files.record();
    return this.#connection = connection;
  }

  /** Sharing needs a sidecar, for which a full disk has no room. A sole user can do without. */
  #useAlone<T>(work: (connection: Connection) => T): T {
    using _files = new DatabaseFiles(this.path);
    using database = new DatabaseSync(this.path, { timeout: BLOCKING_WAIT_MS });
    database.exec("pragma locking_mode = exclusive");
    const connection = new Connection(database);
    this.#migrate(connection);
    return work(connection);
  }

  #migrate(connection: Connection): void {
    const { database } = connection;
    database.exec(`pragma synchronous = normal; pragma journal_size_limit = ${WAL_LIMIT_BYTES}`);
    const version = connection.pragma("user_version");
    if (version === this.migrations.length) return;
    if (version > this.migrations.length) {
      throw new CavemanError(`${this.path} was written by a newer Caveman. Upgrade to use it.`);
    }
    database.exec("pragma auto_vacuum = incremental; pragma journal_mode = wal");
    connection.transaction(() => {
      for (const sql of this.migrations.slice(connection.pragma("user_version"))) {
        database.exec(sql);
      }
      database.exec(`pragma user_version = ${this.migrations.length}`);
    });
  }

  #setAside(files: DatabaseFiles): void {
    const aside = `${this.path}.damaged-${Date.now()}`;
    files.moveTo(aside);
    this.options.warn?.(
      `${this.path} was damaged. It is kept as ${aside}, and a new one is in use.`,
    );
  }
}
