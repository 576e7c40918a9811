import { handleOf } from "../ccr/handle.ts";
import type { Decision, Proposal, Store } from "../ccr/store.ts";
import type { Draft, Reason, Rules } from "../draft.ts";
import { BudgetExceeded, messageOf, ViewsUnknown } from "../errors.ts";
import { encodePaced, pause } from "../pace.ts";
import type { PixelRoom } from "../pixel/gate.ts";
import { type Call, isFileRead, type Result } from "../results/call.ts";
import { isRetrieval } from "../results/classify.ts";
import { filingOf } from "../results/filing.ts";
import { estimateTokens } from "../tokens.ts";
import { RecentConversations } from "./conversations.ts";
import { HeldView } from "./held_view.ts";
import { chain, isSame, type Source } from "./keys.ts";
import { Past } from "./past.ts";
import type { Seen } from "./seen.ts";

/** One result of a request. Most were there last turn, so they are decoded only on demand. */
export interface Slot {
  source: Source;
  /** Its length as it was sent. */
  size: number;
  /** Whether it stands after the last assistant turn. */
  isLatest: boolean;
  /** How many turns with results came before its own. */
  turn: number;
  /** Counts the texts of one call's result from 0. */
  part: number;
  /** Whether the provider has replaced everything before it with a summary. */
  followsCompaction?: boolean;
  /** Whether images can go beside it. */
  takesImages?: boolean;
  /** The calls since the last slot whose results had no text. The model counts them too. */
  textless?(): Call[];
  read(): Result;
  /** Like `read`, for a result so large that other streams must go on meanwhile. */
  readPaced?(): Promise<Result>;
}

/** What a request allows. */
export interface RequestTraits {
  /** It lists the retrieve tool. */
  canRetrieve: boolean;
  /** The provider may drop earlier results from it, or holds them itself, so pointers could dangle. */
  mayForget?: boolean;
  /** Its model reads images, and it has this room for them before ours are counted. */
  pixel?: PixelRoom;
}

/** What to send for one result. */
export interface Outcome {
  /** Absent when the result goes as it is. */
  view?: HeldView;
  /** Why there is no view, in the request in which that was decided. */
  reason?: Reason;
  /** Estimated tokens of a retrieved text, which count against the saving. */
  retrieved: number;
}

/** What to send for a request's results, in their order. */
export interface Views {
  /** Names the conversation by its first result. */
  conversation?: string;
  outcomes: Outcome[];
  /** What the store threw, if it failed. Traffic can go on regardless. */
  storeError?: unknown;
}

/** A result whose form is settled. */
interface Step extends Outcome {
  source: Source;
  key: string;
}

/** A result that this process has not met at this place. */
interface Pending {
  step: Step;
  result: Result;
  index: number;
}

/** The store no longer agrees with memory: it was pruned, or restored from a backup. */
const OUTDATED = Symbol("outdated");

/** What is held of a conversation between its turns. */
interface Held {
  steps: Step[];
  /** Covers the first `past.length` steps. It is built only when a new result needs it. */
  past: Past;
}

/**
 * For a store that other replicas serve too. The store then has the last word: what memory holds is
 * checked against it on every request, and its failure rejects with `ViewsUnknown`.
 */
export interface Sharing {
  /** One memory, with one limit, for all of a replica's owners. */
  recent: RecentConversations<Held>;
  /** Whose store it is. Nothing that is held for one owner serves another. */
  owner: string;
}

/** Gives each result of a conversation its form once, and the same form ever after. */
export class History {
  readonly #recent: RecentConversations<Held>;

  constructor(
    private readonly store: Store,
    private readonly draft: (
      result: Result,
      rules: Pick<Rules, "canRetrieve" | "pixel">,
      seen?: Seen,
    ) => Promise<Draft>,
    /** Where results are filed. Without it, each conversation has its own scope. */
    private readonly project?: string,
    private readonly sharing?: Sharing,
  ) {
    this.#recent = sharing?.recent ?? new RecentConversations();
  }

  /** The views for one request. Every new view's original is committed before this resolves. */
  async views(slots: readonly Slot[], traits: RequestTraits): Promise<Views> {
    if (!slots.length) return { outcomes: [] };
    const id = JSON.stringify([slots[0].source, traits.canRetrieve, this.sharing?.owner]);
    const { steps: known = [], past: before } = this.#recent.take(id) ?? {};
    const pending: Pending[] = [];
    const steps: Step[] = [];
    let characters = 0;
    for (const [i, slot] of slots.entries()) {
      const { source } = slot;
      characters += slot.size;
      const old = pending.length ? undefined : known[i];
      // Branches part at a latest result, so that is never taken on its checksum.
      const result = old && !slot.isLatest && isSame(old.source, source)
        ? undefined
        : await resultOf(slot);
      const key = result ? await chain(steps[i - 1]?.key ?? "", result) : old!.key;
      if (key === old?.key) {
        // A reason is given once.
        steps.push(result || old.reason ? { ...old, source, reason: undefined } : old);
        continue;
      }
      const retrieved = isRetrieval(result!.call) ? estimateTokens(result!.text) : 0;
      steps.push({ key, source, retrieved });
      pending.push({ step: steps[i], result: result!, index: i });
    }
    const conversation = steps[0].key;
    const shared = steps.length - pending.length;
    const held = { steps, past: before && before.length <= shared ? before : new Past() };
    const storeError = await this.#settle(conversation, held, pending, slots, traits);
    // The conversation has been taken out of memory, so this starts from the store.
    if (storeError === OUTDATED) return this.views(slots, traits);
    this.#recent.put(id, held, characters);
    return { conversation, outcomes: steps, storeError };
  }

  /** Lets go of the conversations held in memory. */
  clear(): void {
    this.#recent.clear();
  }

  /** Fills in the pending steps. Returns what the store threw, if it failed, or `OUTDATED`. */
  async #settle(
    conversation: string,
    held: Held,
    pending: Pending[],
    slots: readonly Slot[],
    { canRetrieve, mayForget, pixel }: RequestTraits,
  ): Promise<unknown> {
    const remembered = this.sharing || pending.length ? held.steps.slice(0, pending[0]?.index) : [];
    // Decisions are lost only by whole conversations or from the end, so one stands for all.
    const witness = remembered.findLast(({ view }) => view) ?? remembered.at(-1);
    const asked = pending.map(({ step }) => step).concat(witness ?? []);
    if (!asked.length) return undefined;
    let stored: Map<string, Decision>;
    try {
      const keys = asked.flatMap(({ key }) => canRetrieve ? key : [key, bare(key)]);
      stored = await this.store.decisions(conversation, keys);
    } catch (storeError) {
      if (this.sharing) throw new ViewsUnknown(messageOf(storeError));
      for (const { step } of pending) step.reason = "store-failed";
      // They may have views, so the store is asked again next turn.
      held.steps = held.steps.slice(0, -pending.length);
      return storeError;
    }
    const decisionFor = ({ key }: Step): Decision | undefined =>
      stored.get(bare(key)) ?? stored.get(key);
    if (witness && this.sharing) {
      const decision = decisionFor(witness);
      if (!decision || decision.view?.text !== witness.view?.text) return OUTDATED;
    } else if (witness?.view && !decisionFor(witness)) {
      await this.#restore(conversation, remembered, slots);
    }
    const proposals = new Map<Step, Proposal>();
    for (const { step, result, index } of pending) {
      const { isLatest } = slots[index];
      const decision = decisionFor(step);
      const isUnusable = isLatest && !canRetrieve && decision?.view?.lossy;
      if (decision && !isUnusable) {
        step.view = decision.view && new HeldView(decision.view);
        continue;
      }
      const key = isUnusable ? bare(step.key) : step.key;
      let draft: Draft = "met-late";
      await pause(result.text.length);
      if (isLatest && await this.#isOriginal(result)) draft = "retrieved";
      else if (isLatest) {
        const { past, steps } = held;
        while (past.length < index) {
          const slot = slots[past.length];
          past.begin(slot, await resultOf(slot));
          past.end(steps[past.length].view);
        }
        const room = pixel && slots[index].takesImages ? roomLeft(pixel, steps) : undefined;
        const isWanted = past.begin(slots[index], result);
        draft = isWanted ? "asked-again" : await this.draft(
          result,
          { canRetrieve, pixel: room },
          mayForget ? undefined : past.seen,
        );
        past.end(typeof draft === "string" ? undefined : draft);
      }
      if (typeof draft === "string") step.reason = draft;
      else step.view = new HeldView(draft);
      proposals.set(step, await proposalOf(key, result, draft, this.project ?? conversation));
    }
    const drafted = pending.map(({ step }) => step.view);
    const storeError = await this.#commit(conversation, proposals);
    if (pending.some(({ step }, i) => step.view !== drafted[i])) held.past = new Past();
    return storeError;
  }

  /** Gives a store that has lost a conversation its views from memory, and their originals. */
  async #restore(conversation: string, steps: Step[], slots: readonly Slot[]): Promise<void> {
    const scope = this.project ?? conversation;
    const proposals: Proposal[] = [];
    for (const [i, { key, view }] of steps.entries()) {
      if (view) proposals.push(await proposalOf(key, await resultOf(slots[i]), view, scope));
    }
    // The views have been sent, so they stay. If this fails, the next turn tries again.
    await this.store.decide(conversation, proposals).catch(() => {});
  }

  /** Whether a result that came without its call may be an original that the model retrieved. */
  async #isOriginal({ call, text }: Result): Promise<boolean> {
    return !call && await this.store.get(handleOf(text)).then(Boolean, () => true);
  }

  /** Gives each step the winning decision. Returns what the store threw, if it refused. */
  async #commit(conversation: string, proposals: Map<Step, Proposal>): Promise<unknown> {
    if (!proposals.size) return undefined;
    try {
      const winners = await this.store.decide(conversation, [...proposals.values()]);
      for (const [i, [step, proposal]] of [...proposals].entries()) {
        const { view } = winners[i];
        if (view?.text !== proposal.view?.text) step.view = view && new HeldView(view);
      }
      return undefined;
    } catch (error) {
      const isFull = error instanceof BudgetExceeded;
      // The write may have been committed all the same.
      if (this.sharing && !isFull) throw new ViewsUnknown(messageOf(error));
      for (const step of proposals.keys()) {
        step.view = undefined;
        step.reason ??= isFull ? "store-full" : "store-failed";
      }
      // A full store still takes the decision to send whole, which has no original.
      const whole = new Map([...proposals].map(([step, { key }]) => [step, { key }]));
      if (isFull && [...proposals.values()].some(({ view }) => view)) {
        await this.#commit(conversation, whole);
      }
      return error;
    }
  }
}

function roomLeft({ format, pages }: PixelRoom, steps: readonly Step[]): PixelRoom {
  return {
    format,
    pages: steps.reduce((left, { view }) => left - (view?.pages?.length ?? 0), pages),
  };
}

async function proposalOf(
  key: string,
  result: Result,
  draft: Draft,
  scope: string,
): Promise<Proposal> {
  const { call, text } = result;
  if (typeof draft !== "string") {
    const filing = { ...filingOf(scope, draft.type, call), handle: draft.handle };
    return { key, view: draft, original: await encodePaced(result), filing };
  }
  // What was met late is not the newest observation of its file.
  const isObservation = call && isFileRead(call) && draft !== "met-late";
  return isObservation
    ? { key, filing: { ...filingOf(scope, "", call), handle: handleOf(text) } }
    : { key };
}

function resultOf(slot: Slot): Result | Promise<Result> {
  return slot.readPaced?.() ?? slot.read();
}

/**
 * Two conversations can be identical so far while only one of them can retrieve. The other's
 * decision then goes under this key.
 */
const bare = (key: string): string => `${key}-bare`;
