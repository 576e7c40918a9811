import { type Figure, figure } from "./basis.ts";
import { costOf, type Prices } from "./prices.ts";
import type { Stats } from "./stats.ts";

/** What a change would have saved, on top of the other proposals of its plan. */
export interface Headroom {
  /** US dollars at list prices. Unknown if too much of it would be unpriced. */
  money: Figure<"inferred">;
  /** Input tokens not sent or, for the cache, not paid for in full. */
  tokens: Figure<"inferred">;
}

/** One change that would cut the bill. */
export interface Proposal {
  kind: "wrap" | "command" | "memory" | "cache";
  /** The agent, command, file or model. */
  subject: string;
  title: string;
  /** What was found, and what the headroom assumes. */
  reason: string;
  next: string;
  headroom: Headroom;
}

/** An agent's long sessions read about 90% from the cache. This leaves room for short ones. */
const REACHABLE_HIT_RATE = 0.8;
/** Nearer to that, the shortfall may be no more than the first requests of conversations. */
const LOW_HIT_RATE = 0.7;
/** Fewer requests show no habit. */
const MIN_REQUESTS = 20;
/** Some providers cache no shorter prompt. */
const MIN_CACHED_TOKENS = 4096;

/** The proposals that need only the ledger's report, largest first. */
export function proposalsOf({ by }: Stats, prices: Prices): Proposal[] {
  return ranked(by.model.flatMap((model): Proposal[] => {
    const requests = model.requests.value! - model.withoutUsage.value!;
    const [input, rate] = [model.inputTokens.value ?? 0, model.cacheHitRate.value ?? 1];
    if (requests < MIN_REQUESTS || input / requests < MIN_CACHED_TOKENS) return [];
    const rates = prices.ratesOf(model.name, by.day.at(-1)!.name);
    const hasCache = rates ? rates.cacheRead < rates.input : rate > 0;
    if (rate >= LOW_HIT_RATE || !hasCache) return [];
    const tokens = Math.round(input * (REACHABLE_HIT_RATE - rate));
    const moved = {
      input: tokens,
      cacheRead: -tokens,
      cacheWrite: 0,
      cacheWriteLong: 0,
      output: 0,
    };
    return [{
      kind: "cache",
      subject: model.name,
      title: `The cache is being missed on ${model.name}`,
      reason: `It served ${Math.round(100 * rate)}% of the input. ` +
        `Assumes that ${100 * REACHABLE_HIT_RATE}% can be reached.`,
      next:
        "Keep one model and one set of tools in a session, and start afresh after a long break.",
      headroom: {
        money: figure("inferred", rates ? costOf(moved, rates) : null),
        tokens: figure("inferred", tokens),
      },
    }];
  }));
}

/** The proposals that have headroom, largest first: by money if all have it, or else by tokens. */
export function ranked(proposals: readonly Proposal[]): Proposal[] {
  const gains = proposals.filter(({ headroom: { money, tokens } }) =>
    (money.value ?? tokens.value!) > 0
  );
  const unit = gains.some(({ headroom }) => headroom.money.value === null) ? "tokens" : "money";
  return gains.sort((a, b) => b.headroom[unit].value! - a.headroom[unit].value!);
}
