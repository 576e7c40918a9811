import type { Store } from "./ccr/store.ts";
import type { Compressor } from "./compressors/compressor.ts";
import { COMPRESSORS } from "./compressors/registry.ts";
import { type Draft, draftResult, type Rules } from "./draft.ts";
import { guarded } from "./draft_text.ts";
import type { EngineOptions } from "./engine.ts";
import { History } from "./history/history.ts";
import type { Seen } from "./history/seen.ts";
import { draftInWorker } from "./offload.ts";
import type { Result } from "./results/call.ts";
import { excludePattern } from "./results/classify.ts";

/** A larger result would hold up other streams for tens of milliseconds, so a worker takes it. */
const INLINE_CHARACTERS = 256 * 1024;
const DEADLINE_MS = 10_000;

/** The part of an engine that deals with agents' results. Shortening a lone text does not load it. */
export class AgentResults {
  readonly history: History;
  readonly #compressors: readonly Compressor[];
  readonly #rules: Omit<Rules, "canRetrieve">;
  readonly #deadlineMs: number;

  constructor(store: Store, options: EngineOptions) {
    this.#compressors = options.compressors ?? COMPRESSORS;
    this.#rules = {
      exclude: (options.exclude ?? []).map(excludePattern),
      toon: options.toon ?? true,
      sparseNumbers: options.sparseNumbers ?? true,
    };
    this.#deadlineMs = options.deadlineMs ?? DEADLINE_MS;
    this.history = new History(
      store,
      (...args) => this.draft(...args),
      options.project,
      options.sharing,
    );
  }

  /** A result's view, which is not stored yet, or why it has none. */
  draft(
    result: Result,
    traits: Pick<Rules, "canRetrieve" | "pixel" | "isLone">,
    seen?: Seen,
  ): Promise<Draft> {
    const rules = { ...traits, ...this.#rules };
    // A worker cannot be handed a caller's own compressors.
    const offload = result.text.length > INLINE_CHARACTERS && this.#compressors === COMPRESSORS;
    return guarded(() =>
      offload
        ? draftInWorker(result, rules, this.#deadlineMs)
        : draftResult(result, rules, { seen, compressors: this.#compressors })
    );
  }
}
