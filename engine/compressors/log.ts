import type { Compressor } from "./compressor.ts";
import { counted, note, type Span, withGaps } from "./gaps.ts";
import { isStamped, logKind } from "./log/detect.ts";
import { labelOf } from "./log/label.ts";
import { abridged } from "./log/long.ts";
import { fitTemplates, slotsOf, type Template } from "./log/templates.ts";
import { type Entry, tally } from "./records/entry.ts";
import { columnFacts, MIN_ENTRIES_FOR_FACTS, troubleFacts } from "./records/facts.ts";
import { selectNotable } from "./records/select.ts";
import { masked, queryWords, troubleIn } from "./signals.ts";
import { foldRepeats, terminal } from "./terminal.ts";

interface LogEntry extends Entry, Span {
  template: string;
  /** How a gap quotes the template. */
  label: string;
}

/** A gap quotes a template that has a third of its entries, so three at most. */
const MIN_QUOTED_SHARE = 1 / 3;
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
    const entries = readEntries(lines);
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

function readEntries(lines: readonly string[]): LogEntry[] {
  const spans = spansOf(lines);
  const known = new Map<Template, ReturnType<typeof summarise>>();
  return fitTemplates(spans.map(({ from }) => lines[from])).map(({ words, template }, index) => {
    if (!known.has(template)) known.set(template, summarise(template, known.size));
    const { id, label, slots } = known.get(template)!;
    const fields = new Map<string, string>();
    for (const { at, name, key } of slots) {
      fields.set(name, words[at].startsWith(key) ? words[at].slice(key.length) : words[at]);
    }
    const { from, to } = spans[index];
    if (from === to) return { from, to, text: lines[from], fields, template: id, label };
    // What follows the first line is part of the template, so that a new stack trace is rare.
    const rest = lines.slice(from + 1, to + 1).join("\n");
    const text = `${lines[from]}\n${rest}`;
    return { from, to, text, fields, template: `${id}\n${masked(rest)}`, label };
  });
}

function summarise(template: Template, id: number) {
  return { id: String(id), label: labelOf(template), slots: slotsOf(template) };
}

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

function describe(entries: LogEntry[]): string {
  const quoted = entries.length < MIN_ENTRIES_FOR_FACTS ? [] : tally(entries.map((e) => e.label))
    .filter(([, count]) => count >= entries.length * MIN_QUOTED_SHARE);
  const facts = quoted.flatMap(([label, count]) => [
    `${count} × "${label}"`,
    ...columnFacts(entries.filter((entry) => entry.label === label)),
  ]);
  const others = quoted.reduce((rest, [, count]) => rest - count, entries.length);
  if (others > 0) {
    facts.push(quoted.length ? counted(others, "other") : `${others} like those above`);
  }
  return [...facts, ...troubleFacts(entries)].join(", ");
}
