import type { AgentResults } from "./agent_results.ts";
import { type Handle, handleOf, loneHandleOf, parseHandle } from "./ccr/handle.ts";
import { marked } from "./ccr/marker.ts";
import { MemoryStore } from "./ccr/memory_store.ts";
import { Objects } from "./ccr/objects.ts";
import type { RetrieveOptions } from "./ccr/retrieve.ts";
import type { Store } from "./ccr/store.ts";
import type { Compressor } from "./compressors/compressor.ts";
import type { Reason } from "./draft.ts";
import { builtIn, draftText, guarded, type TextDraft } from "./draft_text.ts";
import { BudgetExceeded, CavemanError, NotFound } from "./errors.ts";
import type { RequestTraits, Sharing, Slot, Views } from "./history/history.ts";
import type { Pack, PackOptions, PackSource } from "./pack.ts";
import type { Result } from "./results/call.ts";
import { filingOf } from "./results/filing.ts";
import type { SafetyClass } from "./safety.ts";
import { decode, encode } from "./text.ts";
import { loadTokenizer } from "./tokens.ts";

/** Options of an {@linkcode Engine}. */
export interface EngineOptions {
  /** Where originals and views are kept. Defaults to memory. The engine closes it. */
  store?: Store;
  /** Tool names and commands whose results are left alone. `*` stands for anything. */
  exclude?: readonly string[];
  /** Whether a conversation's small uniform JSON may be shown as TOON. Defaults to true. */
  toon?: boolean;
  /** Whether a conversation's reads may be numbered on every tenth line only. Defaults to true. */
  sparseNumbers?: boolean;
  /** The scope in which objects are filed, such as a project's folder. */
  project?: string;
  /** The compressors to use, in the order of detection. Defaults to the built-in ones. */
  compressors?: readonly Compressor[];
  /** How long one large result of a conversation may take before it goes whole. Defaults to 10 s. */
  deadlineMs?: number;
  /** Set by a team's gateway, whose replicas share the store. */
  sharing?: Sharing;
}

/** Options of {@linkcode Engine.compress}. */
export interface CompressOptions {
  /** Words whose matches must stay visible. */
  query?: string;
  /** The compressor to use, in place of detection. */
  type?: string;
  /** The file that the text was read from. It is then filed as an observation of that file. */
  path?: string;
}

/** What a model should see in place of a text. */
export interface View {
  text: string;
  /** Names the original. It is retrievable unless `reason` is set. */
  handle: Handle;
  /** The compressor that made the view, or `none`. */
  type: string;
  /** The class of that compressor. */
  safety: SafetyClass;
  /** Set when `text` is the original: why it passed through. */
  reason?: Reason;
}

/** Shortens text, and keeps every original retrievable. */
export class Engine implements AsyncDisposable {
  /** Where originals and views are kept. */
  readonly store: Store;
  /** The typed objects in the store. */
  readonly objects: Objects;
  readonly #project: string;
  readonly #options: EngineOptions;
  #results?: Promise<AgentResults>;

  /** With no options, an engine works in memory and needs no permissions. */
  constructor(options: EngineOptions = {}) {
    this.store = options.store ?? new MemoryStore();
    this.#options = options;
    this.#project = options.project ?? "";
    this.objects = new Objects(this.store, this.#project);
  }

  /** The view of a text, with its original stored. In any doubt, the text itself and a reason. */
  async compress(text: string, { query, type, path }: CompressOptions = {}): Promise<View> {
    const compressor = type === undefined ? undefined : await this.#named(type);
    const { compressors } = this.#options;
    const draft = await guarded(() => draftText(text, { query, compressor }, compressors));
    const call = path === undefined ? undefined : { name: "read", input: { path } };
    const view = await this.#stored(draft, { call, text });
    return view.reason ? view : { ...view, text: `${marked(view.text, view.handle)}\n` };
  }

  /** The view of one call's result, which goes only as far as the call allows. It has no history. */
  async view(result: Result): Promise<View> {
    const results = await this.#loaded();
    return this.#stored(await results.draft(result, { canRetrieve: true, isLone: true }), result);
  }

  /** The form of every result in one request of a conversation. A form, once given, never changes. */
  async views(slots: readonly Slot[], traits: RequestTraits): Promise<Views> {
    return (await this.#loaded()).history.views(slots, traits);
  }

  /** The exact bytes behind a handle, object id or pointer. Rejects with `NotFound` if there are none. */
  async original(handle: string): Promise<Uint8Array> {
    const parsed = parseHandle(handle);
    if (parsed?.startsWith("ccr_obj_")) {
      return this.original((await this.objects.get(parsed)).handle);
    }
    const bytes = parsed && await this.store.get(parsed);
    if (bytes) return bytes;
    throw new NotFound(
      parsed
        ? `Nothing is stored under ${parsed}. Check the handle; if it was pruned, run the tool again.`
        : `${
          JSON.stringify(handle.slice(0, 80))
        } is not a handle. Copy the ccr_… from the view's [caveman: …] note.`,
    );
  }

  /** The original, or numbered lines of it: a range, or the best matches for a query. */
  async retrieve(handle: string, options: RetrieveOptions = {}): Promise<string> {
    const { partOf } = await import("./ccr/retrieve.ts");
    return partOf(decode(await this.original(handle)), options);
  }

  /** Like {@linkcode Engine.retrieve}, in pages that no agent truncates. */
  async retrieveForModel(
    handle: string,
    options: RetrieveOptions & { page?: number } = {},
  ): Promise<string> {
    const { pageOf } = await import("./ccr/retrieve.ts");
    return pageOf(decode(await this.original(handle)), parseHandle(handle)!, options);
  }

  /** The parts of `sources` that matter most, within a budget. What is left out is retrievable. */
  async pack(sources: readonly PackSource[], options: PackOptions): Promise<Pack> {
    if (!(options.budget >= 0)) throw new CavemanError("The budget must be a number of tokens.");
    const count = options.count ?? await loadTokenizer();
    const { pack } = await import("./pack.ts");
    const { index, ...packed } = pack(sources, { ...options, count }, handleOf);
    for (const { text } of sources) await this.store.put(encode(text));
    if (index) await this.store.put(encode(index));
    return packed;
  }

  /** Closes the store. */
  async [Symbol.asyncDispose](): Promise<void> {
    (await this.#results)?.history.clear();
    await this.store[Symbol.asyncDispose]();
  }

  async #stored(draft: TextDraft, { call, text }: Result): Promise<View> {
    if (typeof draft !== "string") {
      try {
        const { type } = draft;
        const handle = await this.store.put(encode(text), filingOf(this.#project, type, call));
        // The built-in compressors are all S4, and so is a change of layout.
        const safety = this.#options.compressors?.find(({ name }) => name === type)?.safety ?? "S4";
        return { text: draft.text, handle, type, safety };
      } catch (error) {
        draft = error instanceof BudgetExceeded ? "store-full" : "store-failed";
      }
    }
    return { text, handle: await loneHandleOf(text), type: "none", safety: "S0", reason: draft };
  }

  #loaded(): Promise<AgentResults> {
    return this.#results ??= import("./agent_results.ts")
      .then(({ AgentResults }) => new AgentResults(this.store, this.#options));
  }

  async #named(type: string): Promise<Compressor> {
    const compressors = this.#options.compressors ?? await builtIn();
    const compressor = compressors.find(({ name }) => name === type);
    if (compressor) return compressor;
    const names = compressors.map(({ name }) => name).sort().join(", ");
    throw new CavemanError(`There is no type "${type}". Use one of: ${names}.`);
  }
}
