/** Lines sampled at each of a few places, together because findings span lines. */
const WINDOW = { lines: 60, count: 3 };

/** A bounded sample of lines: the start, the middle and the end. */
export function windowsOf(lines: readonly string[]): readonly string[] {
  if (lines.length <= WINDOW.lines * WINDOW.count) return lines;
  const step = Math.floor((lines.length - WINDOW.lines) / (WINDOW.count - 1));
  return Array.from({ length: WINDOW.count }, (_, n) => n * step)
    .flatMap((start) => lines.slice(start, start + WINDOW.lines));
}

/** How many of the lines are not blank. */
export function inked(lines: readonly string[]): number {
  return lines.filter((line) => line.trim() !== "").length;
}
