/** A hit under its file's heading, and not a time of day. */
const HIT = /^([1-9]\d{0,8}):(?!\d\d[: ])/;
const CONTEXT = /^\d+-/;
/** Hits on this many lines running are read as a passage. */
const PASSAGE_LINES = 3;

/**
 * Writes the hits of one file that have the same text once, after all their numbers, as in
 * `12,40,77:text`. Passages, and hits with context, stay as they are.
 */
export function mergeEqualHits(lines: readonly string[]): string[] {
  const numbers = lines.map((line) => Number(HIT.exec(line)?.[1] ?? NaN));
  const rows: { numbers: number[]; text: string }[] = [];
  const byText = new Map<string, number[]>();
  for (let from = 0, end = 1; from < lines.length; from = end++) {
    while (numbers[end] === numbers[end - 1] + 1) end++;
    if (!(numbers[from] > numbers[from - 1])) byText.clear();
    const stays = !numbers[from] || end - from >= PASSAGE_LINES ||
      CONTEXT.test(lines[from - 1] ?? "") || CONTEXT.test(lines[end] ?? "");
    for (let i = from; i < end; i++) {
      const text = stays ? lines[i] : lines[i].slice(lines[i].indexOf(":"));
      if (stays) rows.push({ numbers: [], text });
      else if (byText.has(text)) byText.get(text)!.push(numbers[i]);
      else rows.push({ numbers: byText.set(text, [numbers[i]]).get(text)!, text });
    }
  }
  return rows.map(({ numbers, text }) => numbers.join() + text);
}
