/** A hit under its file's heading, and not a time of day. */
const HIT = /^([1-9]\d{0,8}):(?!\d\d[: ])/;

/**
 * Writes the hits of one file that have the same text once, after all their numbers, as in
 * `12,40,77:text`. Hits with context are passages, and stay as they are.
 */
export function mergeEqualHits(lines: readonly string[]): string[] {
  const numbers = lines.map((line) => Number(HIT.exec(line)?.[1] ?? NaN));
  const merged: string[] = [];
  const places = new Map<string, number>();
  for (const [i, line] of lines.entries()) {
    if (!(numbers[i] > numbers[i - 1])) places.clear();
    const isAlone = numbers[i] > 0 &&
      [i - 1, i + 1].every((next) => !/^\d+-/.test(lines[next] ?? ""));
    const text = isAlone ? line.slice(line.indexOf(":")) : undefined;
    const place = text === undefined ? undefined : places.get(text);
    if (place !== undefined) {
      merged[place] = `${merged[place].slice(0, -text!.length)},${numbers[i]}${text}`;
    } else {
      if (text !== undefined) places.set(text, merged.length);
      merged.push(line);
    }
  }
  return merged;
}
