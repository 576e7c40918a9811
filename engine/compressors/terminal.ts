import type { Compressor, Part } from "./compressor.ts";
import { counted, gapPays, note, type Span, withGaps } from "./gaps.ts";
import { masked, mentions, queryWords, troubleIn } from "./signals.ts";

const BAR = /[█▉▊▋▌▍▎▏░▒▓━]{3}|\[[=#]{2}[=#>. -]{3,200}\]|[⠁-⣿]/;
const PERCENTAGE = /(\d{1,3})(?:\.\d{1,2})? ?%/;
const DRAWING = /[█▉▊▋▌▍▎▏░▒▓━╸╺⠁-⣿=#>. -]+/g;
/** A frame fits the width of a terminal. */
const MAX_FRAME_CHARS = 300;
/** Fewer lines than this may be the rows of a small table. */
const MIN_FRAMES = 5;

/** Any terminal output: escape codes go, repeats fold, and a progress bar shows its last frame. */
export const terminal: Compressor = {
  name: "terminal",
  safety: "S4",
  detects: ({ overwritten }) => overwritten,
  compress({ lines, overwritten }, { query }) {
    const parts = withGaps(lines, earlierFrames(lines, queryWords(query)), new Set(), {
      describe: (frames) => counted(frames.length, "progress frame"),
    });
    if (overwritten) parts.push(note("text that the terminal drew over is left out"));
    return foldRepeats(parts);
  },
  tighten: ({ lines, overwritten }) => overwritten ? undefined : foldRepeats(lines),
};

/** Writes identical neighbouring lines once, with their count, where that is shorter. */
export function foldRepeats<P extends Part>(parts: readonly P[]): (P | string)[] {
  const folded: (P | string)[] = [];
  for (let start = 0, end = 1; start < parts.length; start = end++) {
    const part = parts[start];
    while (parts[end] === part) end++;
    const repeats = end - start - 1;
    folded.push(part);
    if (repeats === 0 || typeof part !== "string") continue;
    const count = `the line above, ${counted(repeats, "more time")}`;
    if (gapPays(count, repeats * (part.length + 1))) folded.push(note(count));
    else for (let repeat = 0; repeat < repeats; repeat++) folded.push(part);
  }
  return folded;
}

/** Every frame but the last of each run that shows one task advancing. */
function earlierFrames(lines: readonly string[], wanted: string[]): Span[] {
  const frames: Span[] = [];
  let start = 0;
  let previous: Frame | undefined;
  for (let index = 0; index <= lines.length; index++) {
    const frame = index < lines.length ? readFrame(lines[index], wanted) : undefined;
    if (!frame || !previous || frame.task !== previous.task || frame.done < previous.done) {
      if (index - start >= MIN_FRAMES && advanced(lines[start], lines[index - 1])) {
        for (let line = start; line < index - 1; line++) frames.push({ from: line, to: line });
      }
      start = index;
    }
    previous = frame;
  }
  return frames;
}

interface Frame {
  /** The line without its numbers and its bar. */
  task: string;
  /** Per cent, or 0 if it does not say. */
  done: number;
}

function readFrame(line: string, wanted: string[]): Frame | undefined {
  if (line.length > MAX_FRAME_CHARS || !(line.includes("%") || BAR.test(line))) return undefined;
  if (troubleIn(line) || mentions(line, wanted)) return undefined;
  // A number that ends a name, as in `part7`, tells one task from another.
  const names = line.match(/[A-Za-z_]\d+/g) ?? [];
  return { task: masked(line).replace(DRAWING, "") + names.join(), done: percentIn(line) };
}

function percentIn(line: string): number {
  return Number(PERCENTAGE.exec(line)?.[1] ?? 0);
}

/** Rows that each say 100% are results, not frames. */
function advanced(first: string, last: string): boolean {
  return PERCENTAGE.test(last) ? percentIn(first) < percentIn(last) : BAR.test(last);
}
