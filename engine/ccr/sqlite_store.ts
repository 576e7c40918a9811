import { type Connection, SqliteFile, type SqliteOptions } from "../sqlite.ts";
import { type Handle, handleOf, loneHandleOf } from "./handle.ts";
import {
  DEFAULT_LIMIT,
  DURABLE_TYPES,
  type Filing,
  loneObjectId,
  type ObjectFilter,
  objectId,
  type StoredObject,
} from "./object.ts";
import {
  checkBudget,
  type Decision,
  DEFAULT_BUDGET,
  type Proposal,
  pruneCutoff,
  type Pruned,
  type PruneOptions,
  type Store,
  type StoredView,
  type StoreOptions,
  type StoreUsage,
} from "./store.ts";
import { decisionOf, originalOf, type ViewRow } from "./view_row.ts";
import { framed, packed, packedPaced } from "./zstd.ts";

// Texts are zstd blobs: SQLite would cut TEXT at a NUL. `used_at` comes before them, and a row
// without `text` is a result that was sent whole.
const MIGRATIONS = [`
  create table originals (handle text primary key, used_at integer not null, bytes blob not null);
  create table conversations (id text primary key, used_at integer not null) without rowid;
  create table views (
    conversation text not null, key text not null,
    handle text, type text, lossy integer, saved integer, text blob, pages text,
    primary key (conversation, key)
  );
  create index views_by_handle on views (handle) where handle is not null;
  create table objects (
    id text primary key, type text not null, scope text not null, subject text not null,
    handle text not null, currentness text not null, filed_at integer not null
  );
  create index objects_by_subject on objects (scope, type, subject, currentness);
`];

/** The items of a parameter that is a JSON array. */
const LIST = "select value from json_each(?)";

const TOUCH_CONVERSATION = "insert or replace into conversations (used_at, id) values (?, ?)";
/** A conversation's use is noted to the minute. Pruning counts in hours, and most turns write less. */
const USE_PRECISION_MS = 60_000;

/** A store that has used this much of its budget needs room more than speed. */
const MAX_UNCOMPRESSED_SHARE = 0.25;

const VIEWS = "select key, handle, type, lossy, saved, text, pages from views";

/** Options of a {@linkcode SqliteStore}. */
export interface SqliteStoreOptions extends StoreOptions, SqliteOptions {
  /**
   * For a process that stores one text and exits. While the store has much room, up to 128 KiB then
   * go in uncompressed, since loading the compressor takes longer than starting Deno.
   */
  brief?: boolean;
}

/** A store in one SQLite file, which several processes may share. */
export class SqliteStore implements Store {
  readonly #file: SqliteFile;
  readonly #budget: number;
  readonly #now: () => number;
  readonly #isBrief: boolean;

  /** The file is opened, or created with mode 0600, on first use. */
  constructor(path: string, options: SqliteStoreOptions = {}) {
    this.#file = new SqliteFile(path, MIGRATIONS, options);
    this.#budget = options.budget ?? DEFAULT_BUDGET;
    this.#now = options.now ?? Date.now;
    this.#isBrief = options.brief ?? false;
  }

  /** See {@linkcode Store.put}. */
  async put(original: Uint8Array, filing?: Filing): Promise<Handle> {
    const isBrief = this.#isBrief &&
      await this.#file.use(bytesIn) < this.#budget * MAX_UNCOMPRESSED_SHARE;
    const handle = isBrief ? await loneHandleOf(original) : handleOf(original);
    const blob = isBrief && framed(original) || await packedPaced(original);
    const id = filing && await (isBrief ? loneObjectId : objectId)(filing, handle);
    await this.#file.use((db) =>
      db.transaction(() => {
        this.#keep(db, handle, blob);
        if (filing) this.#fileUnder(db, filing, handle, id);
      })
    );
    return handle;
  }

  /** See {@linkcode Store.get}. */
  async get(handle: Handle): Promise<Uint8Array | undefined> {
    const [row] = await this.#file.use((db) =>
      db.all<{ bytes: Uint8Array }>("select bytes from originals where handle = ?", handle)
    );
    if (!row) return undefined;
    await this.#touch("update originals set used_at = ? where handle = ?", handle);
    const discard = () =>
      this.#file.use((db) => db.run("delete from originals where handle = ?", handle));
    return originalOf(handle, row.bytes, discard);
  }

  /** See {@linkcode Store.decisions}. */
  async decisions(conversation: string, keys: readonly string[]): Promise<Map<string, Decision>> {
    const [found, isNoted] = await this.#file.use((db) =>
      [decisionsIn(db, conversation, keys), this.#isNoted(db, conversation)] as const
    );
    if (found.length && !isNoted) await this.#touch(TOUCH_CONVERSATION, conversation);
    return new Map(found.map((decision) => [decision.key, decision]));
  }

  /** See {@linkcode Store.decide}. */
  async decide(conversation: string, proposals: readonly Proposal[]): Promise<Decision[]> {
    const blobs: (Uint8Array | undefined)[] = [];
    for (const { original } of proposals) blobs.push(original && await packedPaced(original));
    return this.#file.use((db) =>
      db.transaction(() => {
        if (!this.#isNoted(db, conversation)) db.run(TOUCH_CONVERSATION, this.#now(), conversation);
        return proposals.map(({ original, filing, ...decision }, i) => {
          const { key, view } = decision;
          const columns = view
            ? [
              view.handle,
              view.type,
              Number(view.lossy),
              view.saved,
              packed(view.text),
              view.pages?.join() ?? null,
            ]
            : [null, null, null, null, null, null];
          const insert = "insert or ignore into views values (?, ?, ?, ?, ?, ?, ?, ?)";
          if (!db.run(insert, conversation, key, ...columns)) {
            return decisionsIn(db, conversation, [key])[0];
          }
          if (view && blobs[i]) this.#keep(db, view.handle, blobs[i]);
          if (filing) {
            this.#fileUnder(db, filing, filing.handle, original && objectId(filing, filing.handle));
          }
          return decision;
        });
      })
    );
  }

  /** See {@linkcode Store.views}. */
  async views({ handle, limit }: { handle?: Handle; limit: number }): Promise<StoredView[]> {
    const sql = `${VIEWS} where ${
      handle ? "handle = ?" : "text is not null"
    } order by rowid desc limit ?`;
    const rows = await this.#file.use((db) =>
      db.all<ViewRow>(sql, ...handle ? [handle] : [], limit)
    );
    return rows.flatMap((row) => decisionOf(row).view ?? []);
  }

  /** See {@linkcode Store.objects}. */
  async objects(
    { limit = DEFAULT_LIMIT, types, ...filter }: ObjectFilter,
  ): Promise<StoredObject[]> {
    const columns = (["id", "scope", "currentness"] as const).filter((name) =>
      filter[name] !== undefined
    );
    const conditions = [
      ...columns.map((name) => `${name} = ?`),
      types ? `type in (${LIST})` : "true",
    ];
    const rows = await this.#file.use((db) =>
      db.all<StoredObject>(
        `select id, type, scope, subject, handle, currentness, filed_at as filedAt, used_at as usedAt
         from objects join originals using (handle) where ${conditions.join(" and ")}
         order by objects.rowid desc limit ?`,
        ...columns.map((name) => filter[name]!),
        ...types ? [JSON.stringify(types)] : [],
        limit,
      )
    );
    return rows.map((row) => ({ ...row }));
  }

  /** See {@linkcode Store.archive}. */
  async archive(id: string): Promise<void> {
    await this.#file.use((db) =>
      db.run("update objects set currentness = 'archived' where id = ?", id)
    );
  }

  /** See {@linkcode Store.usage}. */
  usage(): Promise<StoreUsage> {
    return this.#file.use((db) => {
      const [counts] = db.all<Pruned>(`select
        (select count(*) from originals) as originals,
        (select count(*) from conversations) as conversations`);
      return { ...counts, bytes: bytesIn(db), budget: this.#budget };
    });
  }

  /** See {@linkcode Store.prune}. */
  async prune(options: PruneOptions): Promise<Pruned> {
    const cutoff = pruneCutoff(this.#now(), options);
    const pruned = await this.#file.use((db) =>
      db.transaction(() => {
        const before = bytesIn(db);
        const conversations = db.run("delete from conversations where used_at < ?", cutoff);
        db.run("delete from views where conversation not in (select id from conversations)");
        const originals = db.run(
          `delete from originals where used_at < ?
           and handle not in (select handle from views where handle is not null)
           and handle not in (
             select handle from objects where type in (${LIST}) and currentness = 'current')`,
          cutoff,
          JSON.stringify(DURABLE_TYPES),
        );
        db.run("delete from objects where handle not in (select handle from originals)");
        return { originals, conversations, bytes: before - bytesIn(db) };
      }, !options.dryRun)
    );
    if (options.dryRun) return pruned;
    await this.#file.use((db) => {
      db.all("pragma incremental_vacuum");
      db.all("pragma wal_checkpoint(truncate)");
    });
    return pruned;
  }

  /** Closes the file. */
  [Symbol.asyncDispose](): Promise<void> {
    return Promise.resolve(this.#file.close());
  }

  #keep(db: Connection, handle: Handle, blob: Uint8Array): void {
    if (db.run("update originals set used_at = ? where handle = ?", this.#now(), handle)) return;
    db.run("insert into originals values (?, ?, ?)", handle, this.#now(), blob);
    checkBudget(bytesIn(db), this.#budget);
  }

  /** Without an `id`, the content is not stored, and only makes older objects stale. */
  #fileUnder(db: Connection, { type, scope, subject }: Filing, handle: Handle, id?: string): void {
    if (type === "FileObservation") {
      db.run(
        `update objects set currentness = 'stale'
         where scope = ? and type = ? and subject = ? and currentness = 'current' and handle != ?`,
        ...[scope, type, subject, handle],
      );
    }
    if (!id) return;
    db.run(
      "insert or replace into objects values (?, ?, ?, ?, ?, 'current', ?)",
      ...[id, type, scope, subject, handle, this.#now()],
    );
  }

  #isNoted(db: Connection, conversation: string): boolean {
    const sql = "select 1 from conversations where id = ? and abs(used_at - ?) < ?";
    return db.all(sql, conversation, this.#now(), USE_PRECISION_MS).length > 0;
  }

  /** Notes a use if it can: a locked, full or read-only store must still be readable. */
  async #touch(sql: string, id: string): Promise<void> {
    await this.#file.use((db) => db.run(sql, this.#now(), id), 0).catch(() => {});
  }
}

function bytesIn(db: Connection): number {
  return (db.pragma("page_count") - db.pragma("freelist_count")) * db.pragma("page_size");
}

function decisionsIn(db: Connection, conversation: string, keys: readonly string[]): Decision[] {
  const where = `conversation = ? and key in (${LIST})`;
  return db.all<ViewRow>(`${VIEWS} where ${where}`, conversation, JSON.stringify(keys)).map(
    decisionOf,
  );
}
