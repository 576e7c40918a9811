import type { Span } from "./gaps.ts";

/** This many lines tell a shape. */
export const SAMPLE_LINES = 60;
/** This many lines at each end tell whether a text has several shapes. */
export const END_LINES = 600;
/** Fewer lines than this have no shape worth claiming. */
const MIN_LINES = 4;

/** Unbroken stretches from the start, the middle and the end, for shapes that span lines. */
export function windowsOf(lines: readonly string[]): readonly string[] {
  if (lines.length <= 3 * SAMPLE_LINES) return lines;
  return [0, (lines.length - SAMPLE_LINES) >> 1, lines.length - SAMPLE_LINES]
    .flatMap((start) => lines.slice(start, start + SAMPLE_LINES));
}

/** The first and the last `count` items, or all if they are no more. */
export function endsOf<T>(items: readonly T[], count: number): readonly T[] {
  return items.length <= 2 * count ? items : [...items.slice(0, count), ...items.slice(-count)];
}

/** Whether `test` holds for at least `share` of the first lines that are not blank or asides. */
export function mostly(
  lines: readonly string[],
  share: number,
  test: (line: string, index: number) => unknown,
): boolean {
  const end = Math.min(lines.length, SAMPLE_LINES);
  let possible = 0;
  for (let at = 0; at < end; at++) if (!isBlankOrAside(lines[at])) possible++;
  const needed = Math.max(MIN_LINES, possible * share);
  for (let at = 0; at < end && possible >= needed; at++) {
    if (!isBlankOrAside(lines[at]) && !test(lines[at], at)) possible--;
  }
  return possible >= needed;
}

function isBlankOrAside(line: string): boolean {
  return line === "" || line === "--";
}

/** How many of the lines in some spans, or else of all, are not blank. */
export function inked(
  lines: readonly string[],
  spans: readonly Span[] = [{ from: 0, to: lines.length - 1 }],
): number {
  let count = 0;
  for (const { from, to } of spans) {
    for (let at = from; at <= to; at++) if (lines[at].trim() !== "") count++;
  }
  return count;
}

/** The length of lines once they are joined. */
export function charsIn(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}

/** The spaces and tabs that a line starts with. */
export function indentOf(line: string): number {
  let indent = 0;
  while (line[indent] === " " || line[indent] === "\t") indent++;
  return indent;
}
