/** Long enough to hold a whole failure or several frames. */
const WINDOW_LINES = 60;

/** Unbroken stretches from the start, the middle and the end, for shapes that span lines. */
export function windowsOf(lines: readonly string[]): readonly string[] {
  if (lines.length <= 3 * WINDOW_LINES) return lines;
  return [0, (lines.length - WINDOW_LINES) >> 1, lines.length - WINDOW_LINES]
    .flatMap((start) => lines.slice(start, start + WINDOW_LINES));
}
