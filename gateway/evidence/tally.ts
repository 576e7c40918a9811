import type { LedgerEntry, Saving } from "./ledger.ts";
import type { Usage } from "../protocols/protocol.ts";

/** What requests are told apart by, once they are added up. `tier` decides their price. */
export const KEYS = ["day", "member", "agent", "model", "project", "tier"] as const;

/** What is added up. The `saved` ones are estimates, by the class of token that they would have been. */
export const MEASURES = [
  "requests",
  "failed",
  "withoutUsage",
  "prefixFaults",
  "input",
  "cacheRead",
  "cacheWrite",
  "cacheWriteLong",
  "output",
  "savedInput",
  "savedCacheRead",
  "savedCacheWrite",
  "savedCacheWriteLong",
  "shortened",
  "elided",
  "retrievals",
] as const;

/** The measures of one request, or of many. */
export type Measures = Record<typeof MEASURES[number], number>;

/** One day's requests of one kind. A key that is not known is empty. */
export type Tally =
  & Record<Exclude<typeof KEYS[number], "tier">, string>
  & { tier: number }
  & Measures;

/** How often, on one day, a compressor made a view or a reason applied. */
export interface Detail {
  day: string;
  member: string;
  kind: "view" | "reason";
  name: string;
  count: number;
  /** Estimated tokens that the views saved, each counted once. */
  saved: number;
}

/** Sizes of input above which some provider prices the whole request higher. */
const TIERS = [272_000, 200_000, 128_000, 0];

/** The local date, as `2027-01-02`. */
export function dayOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** What one request adds. Counting tokens is free, so such a request adds only its new views. */
export function tallyOf(entry: LedgerEntry): { tally: Tally; details: Detail[] } {
  const { usage, saving, member = "", agent = "", model = "", project = "" } = entry;
  const day = dayOf(entry.at);
  const isBilled = entry.endpoint === "inference", isAnswered = isBilled && entry.status < 300;
  const { input, cacheRead, cacheWrite, cacheWriteLong, output } = isBilled && usage || NO_USAGE;
  const views = isAnswered ? saving?.views ?? [] : [];
  const tally = {
    day,
    member,
    agent,
    model,
    project,
    tier: TIERS.find((size) => input + cacheRead + cacheWrite > size) ?? 0,
    requests: Number(isBilled),
    failed: Number(isBilled && !isAnswered),
    withoutUsage: Number(isBilled && !usage),
    prefixFaults: entry.prefixFaults ?? 0,
    input,
    cacheRead,
    cacheWrite,
    cacheWriteLong,
    output,
    ...billed(isAnswered ? saving : undefined, usage),
    shortened: views.length,
    elided: views.filter(({ lossy }) => lossy).length,
    retrievals: isAnswered ? saving?.retrievals ?? 0 : 0,
  };
  const details: Detail[] = [
    ...views.map(({ type, saved }) => ({
      day,
      member,
      kind: "view" as const,
      name: type,
      count: 1,
      saved,
    })),
    ...Object.entries(saving?.reasons ?? {})
      .map(([name, count]) => ({ day, member, kind: "reason" as const, name, count, saved: 0 })),
  ];
  return { tally, details };
}

const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 0 };

/** The saving of a request, split as the provider's cache would have billed those tokens. */
function billed(
  saving?: Saving,
  usage?: Usage,
): Pick<Measures, `saved${"Input" | "CacheRead" | "CacheWrite" | "CacheWriteLong"}`> {
  const of = ({ input, cacheRead, cacheWrite, cacheWriteLong }: Omit<Usage, "output">) => ({
    savedInput: input,
    savedCacheRead: cacheRead,
    savedCacheWrite: cacheWrite,
    savedCacheWriteLong: cacheWriteLong,
  });
  if (!saving) return of(NO_USAGE);
  const { input, cacheRead, cacheWrite, cacheWriteLong } = usage ?? NO_USAGE;
  // Without Caveman there would have been no such request.
  if (saving.onlyRetrieves && usage) {
    return of({
      input: -input,
      cacheRead: -cacheRead,
      cacheWrite: -cacheWrite,
      cacheWriteLong: -cacheWriteLong,
    });
  }
  // A request that is mostly read from the cache had all its history there. With no usage, assume so.
  const share = cacheRead / (input + cacheRead + cacheWrite);
  const old = saving.carried - saving.toolTokens;
  const read = Math.round(share < 0.5 ? old * share : old);
  const rest = saving.fresh + old - read;
  const written = cacheWrite > 0 ? rest : 0;
  const long = cacheWriteLong > cacheWrite / 2 ? written : 0;
  return of({ input: rest - written, cacheRead: read, cacheWrite: written, cacheWriteLong: long });
}

/** Estimated tokens not sent, of every class. */
export function savedTokens(measures: Measures): number {
  return measures.savedInput + measures.savedCacheRead + measures.savedCacheWrite;
}
