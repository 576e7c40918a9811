import { BudgetExceeded } from "../errors.ts";
import type { Handle } from "./handle.ts";
import type { Filing, ObjectFilter, StoredObject } from "./object.ts";

/** The form that one result of a conversation has, for good. */
export interface Decision {
  /** The hash chain over the conversation up to and including this result. */
  key: string;
  /** What the model sees. Absent when the result is sent whole. */
  view?: StoredView;
}

/** A view, with what is needed to account for it. */
export interface StoredView {
  text: string;
  /** Images that go with the text: PNG files, in base64. */
  pages?: string[];
  handle: Handle;
  /** The compressor or technique that made it. */
  type: string;
  /** Whether it leaves something out, and so needs the retrieve tool. */
  lossy: boolean;
  /** Estimated tokens that it saves in each request that carries it. */
  saved: number;
}

/** A decision offered to the store, with the original that its view stands for. */
export interface Proposal extends Decision {
  original?: Uint8Array;
  /** Where the original is filed. A file that is sent whole still makes its older objects stale. */
  filing?: Filing & { handle: Handle };
}

/** What a store holds. */
export interface StoreUsage {
  originals: number;
  conversations: number;
  /** Bytes that count against the budget. */
  bytes: number;
  budget: number;
}

/** What pruning removed, or would remove. */
export type Pruned = Omit<StoreUsage, "budget">;

/** Options of {@linkcode Store.prune}. */
export interface PruneOptions {
  /** Remove what has not been used for this many milliseconds. At least one hour applies. */
  unusedForMs: number;
  /** Count, and remove nothing. */
  dryRun?: boolean;
}

/** Options that every store takes. */
export interface StoreOptions {
  /** Bytes past which writes of originals are refused. Defaults to 2 GiB. */
  budget?: number;
  /** The clock, in epoch milliseconds. */
  now?: () => number;
}

/** One owner's originals and views. A resolved write is committed. */
export interface Store extends AsyncDisposable {
  /** Keeps an original, filed if asked. Rejects with `BudgetExceeded` if it is new and too big. */
  put(original: Uint8Array, filing?: Filing): Promise<Handle>;
  /** The exact bytes, or `undefined`. Counts as a use. */
  get(handle: Handle): Promise<Uint8Array | undefined>;
  /** The decisions already made among `keys`. Counts as a use of the conversation. */
  decisions(conversation: string, keys: readonly string[]): Promise<Map<string, Decision>>;
  /**
   * Keeps each proposal whose key is new, with its original, all or nothing, and returns the
   * winning decision for each. Rejects with `BudgetExceeded` if new originals do not fit.
   */
  decide(conversation: string, proposals: readonly Proposal[]): Promise<Decision[]>;
  /** The views that conversations have, of one original or of any, the newest first. */
  views(filter: { handle?: Handle; limit: number }): Promise<StoredView[]>;
  /** The objects that match, the newest first. */
  objects(filter: ObjectFilter): Promise<StoredObject[]>;
  /** Marks an object as archived. */
  archive(id: string): Promise<void>;
  /** What the store holds now. */
  usage(): Promise<StoreUsage>;
  /** Removes idle conversations, then idle originals that nothing remaining needs. */
  prune(options: PruneOptions): Promise<Pruned>;
}

/** The default budget: 2 GiB. */
export const DEFAULT_BUDGET = 2 * 1024 ** 3;

/** Pruning never touches what was used this recently, since a gateway may still hold its views. */
export const ACTIVE_MS = 60 * 60 * 1000;

/** The time before which something must have been last used to be pruned. */
export function pruneCutoff(now: number, { unusedForMs }: PruneOptions): number {
  return now - Math.max(unusedForMs, ACTIVE_MS);
}

/** Throws if a store that now holds `bytes` is past its budget. */
export function checkBudget(bytes: number, budget: number): void {
  if (bytes <= budget) return;
  throw new BudgetExceeded(
    "The store is full, so results go unshortened. Run `caveman prune`, or raise store.budget.",
  );
}
