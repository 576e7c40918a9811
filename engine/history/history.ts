import { createHash } from "node:crypto";
import { handleOf } from "../ccr/handle.ts";
import type { Decision, Proposal, Store, StoredView } from "../ccr/store.ts";
import type { Draft, Reason } from "../draft.ts";
import { BudgetExceeded } from "../errors.ts";
import type { Result } from "../results/call.ts";
import { isFileRead, isRetrieval } from "../results/classify.ts";
import { filingOf } from "../results/filing.ts";
import { encode } from "../text.ts";
import { estimateTokens } from "../tokens.ts";
import { RecentConversations } from "./conversations.ts";

/** One result of a request. Most were there last turn, so they are decoded only on demand. */
export interface Slot {
  /** The result and its call as they were sent. Equal sources mean an equal result. */
  source: readonly string[];
  /** Whether it stands after the last assistant turn. */
  isLatest: boolean;
  read(): Result;
}

/** What to send for one result. */
export interface Outcome {
  /** Absent when the result goes as it is. */
  view?: StoredView;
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
  source: readonly string[];
  key: string;
}

/** A result that this process has not met at this place. */
interface Pending {
  step: Step;
  result: Result;
  isLatest: boolean;
}

/** Gives each result of a conversation its form once, and the same form ever after. */
export class History {
  readonly #recent = new RecentConversations<Step[]>();

  constructor(
    private readonly store: Store,
    private readonly draft: (result: Result, canRetrieve: boolean) => Promise<Draft>,
    /** Where results are filed. Without it, each conversation has its own scope. */
    private readonly project?: string,
  ) {}

  /** The views for one request. Every new view's original is committed before this resolves. */
  async views(slots: readonly Slot[], canRetrieve: boolean): Promise<Views> {
    if (!slots.length) return { outcomes: [] };
    const conversation = chain("", slots[0].read());
    const id = `${conversation} ${canRetrieve}`;
    const known = this.#recent.take(id) ?? [];
    const pending: Pending[] = [];
    const steps: Step[] = [];
    let characters = 0;
    for (const [i, { source, isLatest, read }] of slots.entries()) {
      for (const part of source) characters += part.length;
      const old = pending.length ? undefined : known[i];
      const result = old && isSame(old.source, source) ? undefined : read();
      const key = result ? chain(steps[i - 1]?.key ?? "", result) : old!.key;
      if (key === old?.key) {
        // The new source replaces the old, which would keep an earlier request's body alive.
        steps.push({ key, source, view: old.view, retrieved: old.retrieved });
        continue;
      }
      const retrieved = isRetrieval(result!.call) ? estimateTokens(result!.text) : 0;
      steps.push({ key, source, retrieved });
      pending.push({ step: steps[i], result: result!, isLatest });
    }
    const { storeError, settled } = await this.#settle(conversation, pending, canRetrieve);
    this.#recent.put(id, settled ? steps : steps.slice(0, -pending.length), characters);
    return { conversation, outcomes: steps, storeError };
  }

  /** Lets go of the conversations held in memory. */
  clear(): void {
    this.#recent.clear();
  }

  /** Fills in the pending steps. They are not settled if the store could not be asked about them. */
  async #settle(
    conversation: string,
    pending: Pending[],
    canRetrieve: boolean,
  ): Promise<{ settled: boolean; storeError?: unknown }> {
    if (!pending.length) return { settled: true };
    let stored: Map<string, Decision>;
    try {
      const keys = pending.flatMap(({ step: { key } }) => canRetrieve ? key : [key, bare(key)]);
      stored = await this.store.decisions(conversation, keys);
    } catch (storeError) {
      for (const { step } of pending) step.reason = "store-failed";
      return { settled: false, storeError };
    }
    const proposals = new Map<Step, Proposal>();
    for (const { step, result, isLatest } of pending) {
      const decision = stored.get(bare(step.key)) ?? stored.get(step.key);
      const isUnusable = isLatest && !canRetrieve && decision?.view?.lossy;
      if (decision && !isUnusable) {
        step.view = decision.view;
        continue;
      }
      const key = isUnusable ? bare(step.key) : step.key;
      const draft = isLatest ? await this.draft(result, canRetrieve) : "met-late";
      if (typeof draft === "string") step.reason = draft;
      proposals.set(step, proposalOf(key, result, draft, this.project ?? conversation));
    }
    return { settled: true, storeError: await this.#commit(conversation, proposals) };
  }

  /** Gives each step the winning decision. Returns what the store threw, if it refused. */
  async #commit(conversation: string, proposals: Map<Step, Proposal>): Promise<unknown> {
    if (!proposals.size) return undefined;
    try {
      const winners = await this.store.decide(conversation, [...proposals.values()]);
      [...proposals.keys()].forEach((step, i) => step.view = winners[i].view);
      return undefined;
    } catch (error) {
      const isFull = error instanceof BudgetExceeded;
      for (const step of proposals.keys()) step.reason ??= isFull ? "store-full" : "store-failed";
      // A full store still takes the decision to send whole, which has no original.
      const whole = new Map([...proposals].map(([step, { key }]) => [step, { key }]));
      if (isFull && [...proposals.values()].some(({ view }) => view)) {
        await this.#commit(conversation, whole);
      }
      return error;
    }
  }
}

function proposalOf(key: string, { call, text }: Result, draft: Draft, scope: string): Proposal {
  if (typeof draft !== "string") {
    const filing = { ...filingOf(scope, draft.type, call), handle: draft.handle };
    return { key, view: draft, original: encode(text), filing };
  }
  // What was met late is not the newest observation of its file.
  const isObservation = call && isFileRead(call) && draft !== "met-late";
  return isObservation
    ? { key, filing: { ...filingOf(scope, "", call), handle: handleOf(text) } }
    : { key };
}

/** The key of a result: a hash over it, its call and everything before them. */
function chain(previous: string, { call, text }: Result): string {
  const head = JSON.stringify([previous, call?.id, call?.name, call?.input]);
  return createHash("sha256").update(head).update(text).digest("hex").slice(0, 32);
}

/**
 * Two conversations can be identical so far while only one of them can retrieve. The other's
 * decision then goes under this key.
 */
const bare = (key: string): string => `${key}-bare`;

function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((part, i) => part === b[i]);
}
