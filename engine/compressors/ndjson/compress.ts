import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { type Span, withGaps } from "../gaps.ts";
import { droppedFields, fieldsOf, gapWording } from "../json/entries.ts";
import { parseJson } from "../json/parse.ts";
import { JsonView } from "../json/view.ts";
import { looksLikeObject } from "../ndjson.ts";
import type { Entry } from "../records/entry.ts";
import { FieldCollector } from "../records/fields.ts";
import { selectNotable } from "../records/select.ts";
import { masked } from "../signals.ts";
import { terminal } from "../terminal.ts";

/** Where structured loggers put an entry's message. */
const MESSAGE_FIELDS = ["msg", "message", "event", "MESSAGE", "fields.message"];
/** Messages are templates if each has this many records on average. Else they are values. */
const MIN_RECORDS_PER_TEMPLATE = 4;

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  const entries: (Entry & Span)[] = [];
  const collector = new FieldCollector();
  lines.forEach((line, at) => {
    const node = looksLikeObject(line) && parseJson(line);
    if (!node) return;
    const fields = fieldsOf(line, node, collector);
    entries.push({ text: line, fields, from: at, to: at, template: undefined });
  });
  if (entries.length === 0) return undefined;
  groupByMessage(entries);
  const dropped = droppedFields(entries, options);
  return withGaps<Entry & Span>(lines, entries, selectNotable(entries, options), {
    describe: gapWording(entries, options),
    show(entry) {
      const isFirst = entry === entries[0];
      const view = new JsonView(entry.text, options)
        .of(parseJson(entry.text)!, isFirst ? undefined : dropped.fields).join("");
      return isFirst && dropped.note ? [view, dropped.note] : view;
    },
  });
}

export const { tighten } = terminal;

function groupByMessage(entries: Entry[]): void {
  const field = MESSAGE_FIELDS.find((name) => entries[0].fields.get(name) !== undefined);
  if (field === undefined) return;
  const templates = entries.map(({ fields }) => masked(fields.get(field) ?? ""));
  if (new Set(templates).size * MIN_RECORDS_PER_TEMPLATE > entries.length) return;
  entries.forEach((entry, index) => entry.template = templates[index]);
}
