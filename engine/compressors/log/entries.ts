import { counted, type Span } from "../gaps.ts";
import { type Entry, tally } from "../records/entry.ts";
import { columnFacts, MIN_ENTRIES_FOR_FACTS, troubleFacts } from "../records/facts.ts";
import { Cells, placesOf } from "../records/fields.ts";
import { masked } from "../signals.ts";
import { labelOf } from "./label.ts";
import { fitTemplates, slotsOf, type Template } from "./templates.ts";

/** A line, with any that continue it, as a record whose fields are where its template varies. */
export interface LogEntry extends Entry, Span {
  template: string;
  /** How a gap quotes the template. */
  label: string;
}

/** A gap quotes a template that has a third of its entries, so three at most. */
const MIN_QUOTED_SHARE = 1 / 3;

/** The entry that each span holds. Words that match `variable` are taken for values. */
export function readEntries(
  lines: readonly string[],
  spans: Span[],
  variable?: RegExp,
): LogEntry[] {
  const known = new Map<Template, ReturnType<typeof summarise>>();
  return fitTemplates(spans.map(({ from }) => lines[from]), variable).map(
    ({ words, template }, index) => {
      let summary = known.get(template);
      if (!summary) known.set(template, summary = summarise(template, known.size));
      const { id, label, slots, places } = summary;
      const values = slots.map(({ at, key }) =>
        key && words[at].startsWith(key) ? words[at].slice(key.length) : words[at]
      );
      const fields = new Cells(places, values);
      const { from, to } = spans[index];
      if (from === to) return { from, to, text: lines[from], fields, template: id, label };
      // What follows the first line is part of the template, so that a new stack trace is rare.
      const rest = lines.slice(from + 1, to + 1).join("\n");
      const text = `${lines[from]}\n${rest}`;
      return { from, to, text, fields, template: `${id}\n${masked(rest)}`, label };
    },
  );
}

function summarise(template: Template, id: number) {
  const slots = slotsOf(template);
  const places = placesOf(slots.map(({ name }) => name));
  return { id: String(id), label: labelOf(template), slots, places };
}

/** What left-out entries hold: their commonest messages, and any errors. */
export function describe(entries: LogEntry[]): string {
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
