import type { Call } from "../results/call.ts";
import { follows, type Line, numberingOf, parseLines } from "../results/lines.ts";

/** A reader never has to count more than two lines from a number. */
const EVERY = 10;

/**
 * Numbers a read on every fifth line and at each end of a run, and leaves the other lines bare, as
 * they are in the file. A search keeps the number of every hit, and thins those of its context.
 */
export function thinNumbers(lines: readonly Line[], call: Call): string[] {
  const numbering = numberingOf(call);
  return lines.map((line, i) => {
    const isContext = line.mark === "-" && line.path === undefined;
    if (line.number === undefined || !(isContext || numbering?.test(line.raw))) return line.raw;
    const isInside = follows(lines[i - 1], line) && follows(line, lines[i + 1]);
    const isBare = isInside && line.number % EVERY !== 0 && !looksPrefixed(line.text, call);
    return isBare ? line.text : line.number + line.mark + line.text;
  });
}

/** Bare, such a line would pass for a numbered one, or for one of our notes. */
function looksPrefixed(text: string, call: Call): boolean {
  return /^\s*\d|^\[(lines? )?\d|^--$/.test(text) ||
    (text.includes(":") && parseLines([text], call)[0].mark !== "");
}
