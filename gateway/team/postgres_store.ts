import type { Sql } from "postgres";
import { type Handle, handleOf } from "../../engine/ccr/handle.ts";
import {
  DEFAULT_LIMIT,
  type Filing,
  type ObjectFilter,
  objectId,
  type StoredObject,
} from "../../engine/ccr/object.ts";
import {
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
} from "../../engine/ccr/store.ts";
import { decisionOf, originalOf, type ViewRow } from "../../engine/ccr/view_row.ts";
import { packed } from "../../engine/ccr/zstd.ts";
import { BudgetExceeded } from "../../engine/errors.ts";
import { OVER_BUDGET } from "./migrations.ts";
import { pruneMember } from "./retention.ts";

/** A use is noted at most this often, so that most reads write nothing. Pruning waits far longer. */
const TOUCH_MS = 60_000;

/** One member's store. Every statement names the member, and each call is one round trip. */
export class PostgresStore implements Store {
  readonly #budget: number;
  readonly #now: () => number;

  /** The pool is shared, and stays open when the store is closed. */
  constructor(
    private readonly sql: Sql,
    private readonly member: string,
    options: StoreOptions = {},
  ) {
    this.#budget = options.budget ?? DEFAULT_BUDGET;
    this.#now = options.now ?? Date.now;
  }

  async put(original: Uint8Array, filing?: Filing): Promise<Handle> {
    const handle = handleOf(original);
    await this.#keep(null, [{
      handle,
      original: inJson(original),
      filing: filing && filed({ ...filing, handle }),
    }]);
    return handle;
  }

  async get(handle: Handle): Promise<Uint8Array | undefined> {
    const { sql, member } = this, now = this.#now();
    const [row] = await sql`
      with used as (
        update originals set used_at = ${now}
        where member = ${member} and handle = ${handle} and used_at < ${now - TOUCH_MS})
      select bytes from originals where member = ${member} and handle = ${handle}`;
    if (!row) return undefined;
    const discard = () =>
      sql`
      with gone as (
        delete from originals where member = ${member} and handle = ${handle}
        and bytes = ${row.bytes} returning length(bytes))
      update members set bytes = greatest(0, bytes - length) from gone where id = ${member}`;
    return originalOf(handle, row.bytes, discard);
  }

  async decisions(conversation: string, keys: readonly string[]): Promise<Map<string, Decision>> {
    const { sql, member } = this, now = this.#now();
    return byKey(
      await sql<ViewRow[]>`
        with used as (
          update conversations set used_at = ${now}
          where member = ${member} and id = ${conversation} and used_at < ${now - TOUCH_MS})
        select key, handle, type, lossy, saved, text, pages from views
        where member = ${member} and conversation = ${conversation} and key = any(${keys}::text[])`,
    );
  }

  async decide(conversation: string, proposals: readonly Proposal[]): Promise<Decision[]> {
    const earlier = await this.#keep(
      conversation,
      proposals.map(({ key, view, original, filing }) => ({
        key,
        ...view && { ...view, text: inJson(view.text), pages: view.pages?.join() },
        original: view && original && inJson(original),
        filing: filing && filed(filing),
      })),
    );
    return proposals.map(({ original: _, filing: __, ...own }) => earlier.get(own.key) ?? own);
  }

  async views({ handle, limit }: { handle?: Handle; limit: number }): Promise<StoredView[]> {
    const { sql, member } = this;
    const rows = await sql<ViewRow[]>`
      select key, handle, type, lossy, saved, text, pages from views
      where member = ${member} and ${handle ? sql`handle = ${handle}` : sql`handle is not null`}
      order by position desc limit ${limit}`;
    return rows.flatMap((row) => decisionOf(row).view ?? []);
  }

  async objects(filter: ObjectFilter): Promise<StoredObject[]> {
    const { sql, member } = this;
    const { id = null, scope = null, currentness = null, types, limit = DEFAULT_LIMIT } = filter;
    const rows = await sql<StoredObject[]>`
      select id, type, scope, subject, handle, currentness,
        filed_at as "filedAt", used_at as "usedAt"
      from objects join originals using (member, handle)
      where member = ${member} and id = coalesce(${id}, id) and scope = coalesce(${scope}, scope)
      and currentness = coalesce(${currentness}, currentness)
      ${types ? sql`and type = any(${types}::text[])` : sql``}
      order by position desc limit ${limit}`;
    return [...rows];
  }

  async archive(id: string): Promise<void> {
    await this.sql`
      update objects set currentness = 'archived' where member = ${this.member} and id = ${id}`;
  }

  async usage(): Promise<StoreUsage> {
    const { sql, member } = this;
    const [counts] = await sql<Pruned[]>`
      select bytes, (select count(*) from originals where member = ${member}) as originals,
        (select count(*) from conversations where member = ${member}) as conversations
      from members where id = ${member}`;
    return { ...counts, budget: this.#budget };
  }

  prune(options: PruneOptions): Promise<Pruned> {
    return pruneMember(this.sql, this.member, pruneCutoff(this.#now(), options), options.dryRun);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return Promise.resolve();
  }

  async #keep(conversation: string | null, writes: object[]): Promise<Map<string, Decision>> {
    const { sql, member } = this;
    try {
      return byKey(
        await sql<ViewRow[]>`
          select key, handle, type, lossy, saved, text, pages
          from keep(${member}, ${conversation}, ${this.#now()}, ${this.#budget},
            ${JSON.stringify(writes)}::text::json)`,
      );
    } catch (error) {
      if ((error as { code?: string }).code !== OVER_BUDGET) throw error;
      throw new BudgetExceeded(
        `The store of ${member} is full, so their results go unshortened. ` +
          "Raise their budget with caveman team member, or set a shorter retention.",
      );
    }
  }
}

function inJson(content: string | Uint8Array): string {
  return packed(content).toString("base64");
}

/** PostgreSQL's text takes no NUL and no lone surrogate, and a model may put either in a path. */
function filed({ handle, ...filing }: Filing & { handle: Handle }): object {
  const storable = (text: string): string => text.toWellFormed().replaceAll("\0", "\ufffd");
  const { type, scope, subject } = filing;
  return {
    id: objectId(filing, handle),
    place: handleOf(JSON.stringify([type, scope, subject])),
    type,
    scope: storable(scope),
    subject: storable(subject),
    handle,
  };
}

function byKey(rows: readonly ViewRow[]): Map<string, Decision> {
  return new Map(rows.map((row) => [row.key, decisionOf(row)]));
}
