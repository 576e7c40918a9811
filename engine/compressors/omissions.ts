import type { CompressorOptions, Part } from "./compressor.ts";
import { type Span, withGaps } from "./gaps.ts";
import { indexesOf } from "./records/entry.ts";
import { mentions, queryWords } from "./signals.ts";

/** Lines that a view can do without. */
export interface Omission extends Span {
  /** What they are, worded to follow a count: `passed`, `frames`. Empty if they add nothing. */
  what: string;
  /** How many of `what` they hold. One by default; 0 says that `what` has its own figures. */
  count?: number;
  /** The library that they lie in. */
  library?: string;
}

/** A gap names this many libraries. The first ones are nearest to the frame that is shown. */
const MAX_LIBRARIES = 3;

/** The view without the omissions. Of two that overlap, the one listed first counts. */
export function without(
  lines: readonly string[],
  omissions: readonly Omission[],
  { query }: CompressorOptions,
): Part[] {
  const taken = new Uint8Array(lines.length);
  const records = omissions.filter(({ from, to }) => {
    for (let line = from; line <= to; line++) if (taken[line]) return false;
    taken.fill(1, from, to + 1);
    return true;
  }).sort((a, b) => a.from - b.from);
  const words = queryWords(query);
  const isAsked = ({ from, to }: Span) => mentions(lines.slice(from, to + 1).join("\n"), words);
  const wanted = words.length === 0 ? [] : indexesOf(records, isAsked);
  return withGaps(lines, records, new Set(wanted), { describe });
}

function describe(omissions: Omission[]): string {
  const facts: string[] = [];
  for (const [what, group] of Map.groupBy(omissions, ({ what }) => what)) {
    if (what === "") continue;
    const total = group.reduce((sum, { count = 1 }) => sum + count, 0);
    const fact = total === 0 ? what : `${total} ${total === 1 ? singular(what) : what}`;
    const names = [...new Set(group.flatMap(({ library }) => library ?? []))];
    const shown = names.length > MAX_LIBRARIES ? [...names.slice(0, MAX_LIBRARIES), "…"] : names;
    facts.push(names.length ? `${fact} in ${shown.join(", ")}` : fact);
  }
  return facts.join(", ") || "progress";
}

function singular(what: string): string {
  return what.replace(/^([a-z ]*?(?:frame|line|step|suite|repeat))s\b/, "$1");
}
