// deno-lint-ignore-file require-await -- the interface is async, and a refusal must be a rejection
import { type Handle, handleOf } from "./handle.ts";
import {
  DEFAULT_LIMIT,
  DURABLE_TYPES,
  type Filing,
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

/** A store that lasts as long as its process. It needs no permissions. */
export class MemoryStore implements Store {
  readonly #originals = new Map<Handle, { bytes: Uint8Array; usedAt: number }>();
  readonly #conversations = new Map<string, { decisions: Map<string, Decision>; usedAt: number }>();
  readonly #objects = new Map<string, Omit<StoredObject, "usedAt">>();
  readonly #budget: number;
  readonly #now: () => number;
  #bytes = 0;

  /** An empty store. */
  constructor({ budget = DEFAULT_BUDGET, now = Date.now }: StoreOptions = {}) {
    this.#budget = budget;
    this.#now = now;
  }

  /** See {@linkcode Store.put}. */
  async put(original: Uint8Array, filing?: Filing): Promise<Handle> {
    const handle = handleOf(original);
    this.#keep(new Map([[handle, original]]));
    if (filing) this.#fileUnder(filing, handle, true);
    return handle;
  }

  /** See {@linkcode Store.get}. */
  async get(handle: Handle): Promise<Uint8Array | undefined> {
    const original = this.#originals.get(handle);
    if (original) original.usedAt = this.#now();
    return original && new Uint8Array(original.bytes);
  }

  /** See {@linkcode Store.decisions}. */
  async decisions(conversation: string, keys: readonly string[]): Promise<Map<string, Decision>> {
    const known = this.#conversations.get(conversation);
    if (!known) return new Map();
    known.usedAt = this.#now();
    const found = keys.filter((key) => known.decisions.has(key));
    return new Map(found.map((key) => [key, known.decisions.get(key)!]));
  }

  /** See {@linkcode Store.decide}. */
  async decide(conversation: string, proposals: readonly Proposal[]): Promise<Decision[]> {
    const decisions = this.#conversations.get(conversation)?.decisions ?? new Map();
    const winners = proposals.filter(({ key }) => !decisions.has(key));
    this.#keep(
      new Map(
        winners.flatMap(({ view, original }) => view && original ? [[view.handle, original]] : []),
      ),
    );
    for (const { original, filing, ...decision } of winners) {
      decisions.set(decision.key, decision);
      if (filing) this.#fileUnder(filing, filing.handle, Boolean(original));
    }
    this.#conversations.set(conversation, { decisions, usedAt: this.#now() });
    return proposals.map(({ key }) => decisions.get(key));
  }

  /** See {@linkcode Store.views}. */
  async views({ handle, limit }: { handle?: Handle; limit: number }): Promise<StoredView[]> {
    return [...this.#conversations.values()].sort((a, b) => a.usedAt - b.usedAt)
      .flatMap(({ decisions }) => [...decisions.values()].flatMap(({ view }) => view ?? []))
      .filter((view) => !handle || view.handle === handle).reverse().slice(0, limit);
  }

  /** See {@linkcode Store.objects}. */
  async objects(
    { limit = DEFAULT_LIMIT, types, ...filter }: ObjectFilter,
  ): Promise<StoredObject[]> {
    const matches = (object: Omit<StoredObject, "usedAt">): boolean =>
      (types?.includes(object.type) ?? true) &&
      (["id", "scope", "currentness"] as const).every((name) =>
        (filter[name] ?? object[name]) === object[name]
      );
    return [...this.#objects.values()].filter(matches).reverse().slice(0, limit)
      .map((object) => ({ ...object, usedAt: this.#originals.get(object.handle)!.usedAt }));
  }

  /** See {@linkcode Store.archive}. */
  async archive(id: string): Promise<void> {
    const object = this.#objects.get(id);
    if (object) object.currentness = "archived";
  }

  /** See {@linkcode Store.usage}. */
  async usage(): Promise<StoreUsage> {
    const [originals, conversations] = [this.#originals.size, this.#conversations.size];
    return { originals, conversations, bytes: this.#bytes, budget: this.#budget };
  }

  /** See {@linkcode Store.prune}. */
  async prune(options: PruneOptions): Promise<Pruned> {
    const cutoff = pruneCutoff(this.#now(), options);
    const all = [...this.#conversations];
    const idle = all.filter(([, { usedAt }]) => usedAt < cutoff);
    const needed = new Set(
      all.filter(([, { usedAt }]) => usedAt >= cutoff)
        .flatMap(([, { decisions }]) => [...decisions.values()].map(({ view }) => view?.handle)),
    );
    for (const { type, currentness, handle } of this.#objects.values()) {
      if (DURABLE_TYPES.includes(type) && currentness === "current") needed.add(handle);
    }
    const unused = [...this.#originals]
      .filter(([handle, { usedAt }]) => usedAt < cutoff && !needed.has(handle));
    const bytes = unused.reduce((sum, [, original]) => sum + original.bytes.length, 0);
    if (!options.dryRun) {
      for (const [id] of idle) this.#conversations.delete(id);
      for (const [handle] of unused) this.#originals.delete(handle);
      for (const { id, handle } of this.#objects.values()) {
        if (!this.#originals.has(handle)) this.#objects.delete(id);
      }
      this.#bytes -= bytes;
    }
    return { originals: unused.length, conversations: idle.length, bytes };
  }

  /** Nothing to close. */
  async [Symbol.asyncDispose](): Promise<void> {}

  #fileUnder({ type, scope, subject }: Filing, handle: Handle, isStored: boolean): void {
    for (const old of type === "FileObservation" ? this.#objects.values() : []) {
      const isSameFile = old.type === type && old.scope === scope && old.subject === subject;
      if (isSameFile && old.currentness === "current" && old.handle !== handle) {
        old.currentness = "stale";
      }
    }
    if (!isStored) return;
    const id = objectId({ type, scope, subject }, handle);
    this.#objects.delete(id);
    this.#objects.set(id, {
      id,
      type,
      scope,
      subject,
      handle,
      currentness: "current",
      filedAt: this.#now(),
    });
  }

  #keep(originals: Map<Handle, Uint8Array>): void {
    const added = [...originals]
      .reduce((sum, [handle, bytes]) => sum + (this.#originals.has(handle) ? 0 : bytes.length), 0);
    if (added) checkBudget(this.#bytes + added, this.#budget);
    this.#bytes += added;
    for (const [handle, bytes] of originals) {
      this.#originals.set(handle, { bytes: new Uint8Array(bytes), usedAt: this.#now() });
    }
  }
}
