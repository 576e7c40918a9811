import type { Compressor } from "./compressor.ts";
import { windowsOf } from "./lines.ts";
import { without } from "./omissions.ts";
import { indexesOf } from "./records/entry.ts";
import { foldFrames } from "./stack/fold.ts";
import { foldRepeats } from "./terminal.ts";
import { isTestRun, kindOf } from "./test/lines.ts";
import { foldOutline, foldPasses } from "./test/passes.ts";
import { foldExcerpts, foldListings, foldLogs, foldParagraphs } from "./test/reports.ts";
import { tighten } from "./test/tighten.ts";

/**
 * A run of any test runner. Only what is known to be routine is left out, so that a line in an
 * unfamiliar form, and with it any failure, skip, warning or total, stays.
 */
export const test: Compressor = {
  name: "test",
  safety: "S4",
  detects: ({ lines }) => isTestRun(windowsOf(lines)),
  async compress({ lines }, options) {
    const kinds = lines.map(kindOf);
    const omissions = [
      foldPasses(lines, kinds, options),
      foldParagraphs(lines, kinds, options),
      foldListings(lines, options),
      foldFrames(lines, options),
      await foldLogs(lines, kinds, options),
      indexesOf(kinds, (kind) => kind === "build").map((to) => ({
        from: to,
        to,
        what: "build lines",
      })),
      options.forAgent ? [] : [...foldExcerpts(lines), ...foldOutline(lines)],
    ].flat();
    return omissions.length ? foldRepeats(without(lines, omissions, options)) : undefined;
  },
  tighten: ({ lines, overwritten }) => overwritten ? undefined : tighten(lines),
};
