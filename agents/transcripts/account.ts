import { figure } from "../../gateway/evidence/basis.ts";
import type { Saving } from "../../gateway/evidence/ledger.ts";
import type { Prices } from "../../gateway/evidence/prices.ts";
import type { Headroom } from "../../gateway/evidence/proposals.ts";
import { type Stats, statsOf } from "../../gateway/evidence/stats.ts";
import { MEASURES, type Tally, tallyOf } from "../../gateway/evidence/tally.ts";
import type { Exchange } from "./transcript.ts";

/** Estimated tokens that a change would have kept out of one request. */
export type Cut = Pick<Saving, "fresh" | "carried">;

/** Past this share of requests, the money of the rest would misstate a headroom and its rank. */
const MAX_UNPRICED_SHARE = 0.1;

/** Recorded requests, with what one change would have saved, added up as the ledger does it. */
export class Account {
  readonly #tallies = new Map<string, Tally>();

  add({ at, model, usage }: Exchange, cut: Cut): void {
    const { tally } = tallyOf({
      at,
      model,
      usage,
      protocol: "",
      endpoint: "inference",
      mode: "compress",
      status: 200,
      saving: { ...cut, toolTokens: 0, retrievals: 0, views: [], reasons: {} },
    });
    const key = `${tally.day} ${tally.tier} ${model}`, sum = this.#tallies.get(key);
    if (!sum) this.#tallies.set(key, tally);
    else for (const name of MEASURES) sum[name] += tally[name];
  }

  /** Its `spend` is what was spent, without the change. */
  stats(prices: Prices): Stats {
    return statsOf({ tallies: [...this.#tallies.values()], details: [] }, prices);
  }

  headroom(prices: Prices): Headroom {
    const { saved, savedTokens, unpriced, requests } = this.stats(prices).total;
    const isUnpriced = unpriced.value! > requests.value! * MAX_UNPRICED_SHARE;
    return { money: figure("inferred", isUnpriced ? null : saved.value), tokens: savedTokens };
  }

  /** The requests as they would have been after the change. */
  remaining(): Tally[] {
    return [...this.#tallies.values()].map((tally) => ({
      ...tally,
      input: Math.max(0, tally.input - tally.savedInput),
      cacheRead: Math.max(0, tally.cacheRead - tally.savedCacheRead),
      cacheWrite: Math.max(0, tally.cacheWrite - tally.savedCacheWrite),
      cacheWriteLong: Math.max(0, tally.cacheWriteLong - tally.savedCacheWriteLong),
    }));
  }
}
