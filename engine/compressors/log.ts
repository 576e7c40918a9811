import type { Compressor } from "./compressor.ts";
import { note, type Span, withGaps } from "./gaps.ts";
import { isStamped, logKind } from "./log/detect.ts";
import { describe, type LogEntry, readEntries } from "./log/entries.ts";
import { abridged } from "./log/long.ts";
import { selectNotable } from "./records/select.ts";
import { queryWords, troubleIn } from "./signals.ts";
import { foldRepeats, terminal } from "./terminal.ts";

/** An error's total is stated from this many repeats. Fewer are all shown. */
const MIN_REPEATS = 5;
/** A stack trace has a few unindented lines. More are the output of something else. */
const MAX_UNSTAMPED = 12;

/** Line-oriented logs: each entry, with any lines that continue it, is a record. */
export const log: Compressor = {
  name: "log",
  safety: "S4",
  detects: ({ lines }) => logKind(lines) !== undefined,
  compress({ lines }, options) {
    const entries = readEntries(lines, spansOf(lines));
    const totals = errorTotals(entries);
    const words = queryWords(options.query);
    return withGaps(lines, entries, selectNotable(entries, options), {
      describe,
      show(entry) {
        const shown = foldRepeats(lines.slice(entry.from, entry.to + 1)).map((line) =>
          abridged(line, words)
        );
        return totals.has(entry) ? [...shown, note(`first of ${totals.get(entry)} alike`)] : shown;
      },
    });
  },
  tighten: terminal.tighten,
};

/** An indented line continues an entry. After a stamped line, so does one with no stamp. */
function spansOf(lines: readonly string[]): Span[] {
  const spans: Span[] = [];
  let inStamped = false;
  let unindented = 0;
  lines.forEach((line, index) => {
    if (line.trim() === "") return;
    const stamped = isStamped(line);
    const continues = /^\s/.test(line) || (inStamped && !stamped && ++unindented <= MAX_UNSTAMPED);
    if (continues && spans.length > 0) spans[spans.length - 1].to = index;
    else {
      spans.push({ from: index, to: index });
      inStamped = stamped;
      unindented = 0;
    }
  });
  return spans;
}

/** For the first entry of each error that repeats, how many there are in all. */
function errorTotals(entries: LogEntry[]): Map<LogEntry, number> {
  const totals = new Map<LogEntry, number>();
  for (const group of Map.groupBy(entries, ({ template }) => template).values()) {
    const trouble = group.length >= MIN_REPEATS && troubleIn(group[0].text);
    const alike = trouble ? group.filter(({ text }) => text.includes(trouble)).length : 0;
    if (alike >= MIN_REPEATS) totals.set(group[0], alike);
  }
  return totals;
}
