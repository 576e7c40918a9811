import type { Gap, Part } from "../compressor.ts";
import { gapPays, withGaps } from "../gaps.ts";
import { charsIn } from "../lines.ts";

/** The view of `lines` with gaps that are already worded. They come in order. */
export function withCuts(lines: readonly string[], cuts: Gap[]): Part[] {
  return withGaps(lines, cuts, new Set(cuts.keys()), {
    describe: ([{ holds }]) => holds,
    show(cut) {
      const own = lines.slice(cut.from, cut.to + 1);
      return gapPays(cut.holds, charsIn(own) - 1) ? cut : own;
    },
  });
}
