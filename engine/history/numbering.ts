import { type Call, commandOf } from "../results/call.ts";
import {
  follows,
  type Line,
  numberingOf,
  numbersContext,
  parseLines,
  pointerStart,
} from "../results/lines.ts";

/** A reader counts five lines from a number at most, or ten where a blank line goes without. */
const EVERY = 10;
/** How `nl` and `cat -n` pad, which tells their lines from a table's in a chain of commands. */
const PADDED = /^[ \d]{6}\t/;

/**
 * Numbers a read at its ends, after each gap and on every tenth line. A blank one goes without, but
 * not twice running. A search keeps the number of every hit, and thins those of its context.
 */
export function thinNumbers(lines: readonly Line[], call: Call): string[] {
  const numbering = numberingOf(call);
  const numbered = numbering && commandOf(call) !== undefined ? PADDED : numbering;
  const hasContext = numbersContext(call);
  // Where lines start with tabs, a separating tab stays, or the first would be taken for it.
  const keepsTab = lines.some(({ text }) => text.startsWith("\t"));
  return lines.map((line, i) => {
    const { raw, text, number, mark } = line;
    const isContext = hasContext && mark === "-" && line.path === undefined;
    if (number === undefined || !(isContext || numbered?.test(raw))) return raw;
    const isInside = follows(lines[i - 1], line) &&
      (follows(line, lines[i + 1]) || pointerStart(lines[i + 1]) === number + 1);
    const isSpared = text === "" && lines[i - EVERY]?.text !== "";
    if (!isInside || (number % EVERY === 0 && !isSpared)) return raw.trimStart();
    // Without its number, a file's own tag would read as the agent's.
    if (text.includes("system-reminder>")) return raw.trimStart();
    if (mark === "\t" && keepsTab) return text && mark + text;
    return looksPrefixed(text, call) ? raw.trimStart() : text;
  });
}

/** Bare, such a line would pass for a numbered one, or for one of our notes. */
function looksPrefixed(text: string, call: Call): boolean {
  return /^\s*L?\d|^\[(lines? )?\d|^--$/.test(text) ||
    (text.includes(":") && parseLines([text], call)[0].mark !== "");
}
