import { type Figure, figure } from "./basis.ts";
import type { Summary } from "./stats.ts";

/** One signal's part in the score. */
export interface ScorePart {
  name: string;
  signal: Figure;
  /** Whether the signal is a share, as opposed to a number of tokens. */
  isShare: boolean;
  /** The values of the signal that earn none and all of `weight`. In between, it is linear. */
  none: number;
  full: number;
  weight: number;
  points: Figure<"inferred">;
}

/** The Cave Score: how efficiently tokens are spent, from 0 to 100. It is not the saving. */
export interface Score {
  score: Figure<"inferred">;
  parts: ScorePart[];
}

/** The points earned, as a share of those that the known signals could earn. */
export function scoreOf(total: Summary): Score {
  const [requests, unknown] = [total.requests.value!, total.withoutUsage.value!];
  const size = (total.inputTokens.value ?? NaN) / (requests - unknown);
  const parts = [
    {
      name: "cache hit rate",
      signal: total.cacheHitRate,
      isShare: true,
      none: 0,
      full: 0.9,
      weight: 40,
    },
    {
      name: "input per request",
      signal: figure("provider-reported", size),
      isShare: false,
      none: 200_000,
      full: 50_000,
      weight: 30,
    },
    {
      name: "retrieval rate",
      signal: total.retrievalRate,
      isShare: true,
      none: 0.25,
      full: 0,
      weight: 15,
    },
    {
      name: "errors and faults",
      signal: figure("observed", (total.failed.value! + total.prefixFaults.value!) / requests),
      isShare: true,
      none: 0.1,
      full: 0,
      weight: 15,
    },
  ].map((part) => {
    const share = ((part.signal.value ?? NaN) - part.none) / (part.full - part.none);
    return { ...part, points: figure("inferred", part.weight * Math.min(1, Math.max(0, share))) };
  });
  const known = parts.filter(({ points }) => points.value !== null);
  const sum = (of: (part: ScorePart) => number): number =>
    known.reduce((sum, part) => sum + of(part), 0);
  // Without usage, too little is known.
  const score = Number.isFinite(size)
    ? Math.round(100 * sum(({ points }) => points.value!) / sum(({ weight }) => weight))
    : null;
  return { score: figure("inferred", score), parts };
}
