import { type Figure, figure } from "./basis.ts";
import type { Tallies } from "./ledger.ts";
import { CATALOGUE, costOf, type Prices } from "./prices.ts";
import { type Detail, MEASURES, type Measures, savedTokens, type Tally } from "./tally.ts";

/** What a report can be broken down by. */
export const DIMENSIONS = ["day", "agent", "model", "project", "member"] as const;
export type Dimension = typeof DIMENSIONS[number];

/** The figures of some requests. Money is a subtotal at list prices, in US dollars. */
export interface Summary {
  requests: Figure<"observed">;
  /** Requests that got an error. */
  failed: Figure<"observed">;
  /** Requests with no usage, which the provider-reported figures leave out. */
  withoutUsage: Figure<"observed">;
  /** Requests to a model with no known price, which count as no money. */
  unpriced: Figure<"observed">;
  /** All input, cached or not. */
  inputTokens: Figure<"provider-reported">;
  cacheReadTokens: Figure<"provider-reported">;
  cacheWriteTokens: Figure<"provider-reported">;
  outputTokens: Figure<"provider-reported">;
  cacheHitRate: Figure<"provider-reported">;
  spend: Figure<"provider-reported">;
  /** The provider's signals that a history had changed. Each is a fault. */
  prefixFaults: Figure<"provider-reported">;
  /** Net of markers, the retrieve tool and retrievals, and so possibly negative. */
  savedTokens: Figure<"inferred">;
  saved: Figure<"inferred">;
  /** The share of the bill that there would have been. */
  savedShare: Figure<"inferred">;
  shortened: Figure<"observed">;
  retrievals: Figure<"observed">;
  /** Retrievals for each view that left something out. */
  retrievalRate: Figure<"observed">;
}

/** Everything that `stats` and the dashboard show. */
export interface Stats {
  catalogue: typeof CATALOGUE;
  total: Summary;
  /** Days in their order, and anything else by its spend. An empty name is unknown. */
  by: Record<Dimension, ({ name: string } & Summary)[]>;
  /** Tokens are counted once here, not on each turn that carries the view. */
  compressors: { name: string; views: Figure<"observed">; savedTokens: Figure<"inferred"> }[];
  reasons: { name: string; results: Figure<"observed"> }[];
}

type Sums = Measures & Record<"spend" | "saved" | "unpriced", number>;
const SUMS = [...MEASURES, "spend", "saved", "unpriced"] as const;

/** The report on a ledger's tallies. */
export function statsOf({ tallies, details }: Tallies, prices: Prices): Stats {
  const rows = tallies.filter(({ requests }) => requests > 0).map((tally) =>
    Object.assign(tally, moneyOf(tally, prices))
  );
  const by = (dimension: Dimension): Stats["by"][Dimension] =>
    [...Map.groupBy(rows, (row) => row[dimension])]
      .map(([name, group]) => ({ name, ...summaryOf(group) }))
      .sort((a, b) =>
        (dimension === "day" ? 0 : (b.spend.value ?? 0) - (a.spend.value ?? 0)) ||
        a.name.localeCompare(b.name)
      );
  return {
    catalogue: CATALOGUE,
    total: summaryOf(rows),
    by: Object.fromEntries(
      DIMENSIONS.map((dimension) => [dimension, by(dimension)]),
    ) as Stats["by"],
    compressors: added(details, "view").sort((a, b) => b.saved - a.saved).map((
      { name, count, saved },
    ) => ({
      name,
      views: figure("observed", count),
      savedTokens: figure("inferred", saved),
    })),
    reasons: added(details, "reason").sort((a, b) => b.count - a.count)
      .map(({ name, count }) => ({ name, results: figure("observed", count) })),
  };
}

function moneyOf(tally: Tally, prices: Prices): Omit<Sums, keyof Measures> {
  const rates = prices.ratesOf(tally.model, tally.day, tally.tier);
  if (!rates) return { spend: 0, saved: 0, unpriced: tally.requests };
  const saved = {
    input: tally.savedInput,
    cacheRead: tally.savedCacheRead,
    cacheWrite: tally.savedCacheWrite,
    cacheWriteLong: tally.savedCacheWriteLong,
    output: 0,
  };
  return { spend: costOf(tally, rates), saved: costOf(saved, rates), unpriced: 0 };
}

function summaryOf(rows: readonly Sums[]): Summary {
  const sums = Object.fromEntries(
    SUMS.map((name) => [name, rows.reduce((sum, row) => sum + row[name], 0)]),
  ) as Sums;
  const observed = (value: number) => figure("observed", value);
  const hasUsage = sums.requests === 0 || sums.requests > sums.withoutUsage;
  const reported = (value: number) => figure("provider-reported", hasUsage ? value : null);
  const input = sums.input + sums.cacheRead + sums.cacheWrite;
  return {
    requests: observed(sums.requests),
    failed: observed(sums.failed),
    withoutUsage: observed(sums.withoutUsage),
    unpriced: observed(sums.unpriced),
    inputTokens: reported(input),
    cacheReadTokens: reported(sums.cacheRead),
    cacheWriteTokens: reported(sums.cacheWrite),
    outputTokens: reported(sums.output),
    cacheHitRate: reported(sums.cacheRead / input),
    spend: reported(sums.spend),
    prefixFaults: figure("provider-reported", sums.prefixFaults),
    savedTokens: figure("inferred", savedTokens(sums)),
    saved: figure("inferred", sums.saved),
    // A saving on requests of unknown cost would inflate the share.
    savedShare: figure(
      "inferred",
      sums.withoutUsage - sums.failed > sums.requests / 10
        ? null
        : sums.saved / (sums.spend + sums.saved),
    ),
    shortened: observed(sums.shortened),
    retrievals: observed(sums.retrievals),
    retrievalRate: observed(sums.retrievals / sums.elided),
  };
}

function added(
  details: Detail[],
  kind: Detail["kind"],
): Pick<Detail, "name" | "count" | "saved">[] {
  return [...Map.groupBy(details.filter((each) => each.kind === kind), ({ name }) => name)].map((
    [name, group],
  ) => ({
    name,
    count: group.reduce((sum, { count }) => sum + count, 0),
    saved: group.reduce((sum, { saved }) => sum + saved, 0),
  }));
}
