import type { CompressorOptions } from "../compressor.ts";
import { note } from "../gaps.ts";
import { nameField, noisyColumns } from "../records/columns.ts";
import type { Entry } from "../records/entry.ts";
import { describeEntries } from "../records/facts.ts";
import type { FieldCollector, Fields } from "../records/fields.ts";
import { mentions, queryWords } from "../signals.ts";
import type { JsonNode } from "./parse.ts";

/** A JSON value as a record. Nested members are fields under dotted names. */
export interface JsonEntry extends Entry {
  /** Its key, if it is a member of a map. */
  key?: string;
}

/** Fields to leave out of every record but the first, and the note that says so. */
export interface Dropped {
  fields: ReadonlySet<string>;
  note?: string;
}

/** The name of the one field of a record that is a plain value. */
export const PLAIN = "value";
/** An array this short is a tuple, such as a point, whose positions are columns. */
export const MAX_TUPLE = 16;
/** A note names this many fields. The first record shows the others. */
const MAX_NAMED = 6;
/** Dropping fields must save this many characters in each record to be worth its note. */
const MIN_DROPPED_CHARS = 40;
const LOOKS_TYPED = /^(?:null|true|false|\[\]|\{\})$/;

/** The fields of `node`, a value in `text`. The records of a run share one `collector`. */
export function fieldsOf(text: string, node: JsonNode, collector: FieldCollector): Fields {
  collect(text, node, "", collector);
  return collector.take();
}

function collect(text: string, node: JsonNode, name: string, collector: FieldCollector): void {
  const { children, start } = node;
  if (children?.length && (text[start] === "{" || isTuple(children))) {
    for (let at = 0; at < children.length; at++) {
      collect(text, children[at], fieldName(name, children[at].key ?? `#${at}`), collector);
    }
    return;
  }
  collector.add(name || PLAIN, plainValue(text, node));
}

/** A value as written, without quotes. The string "null" keeps them, to differ from null. */
export function plainValue(text: string, { start, end }: JsonNode): string {
  const inner = text[start] === '"' ? text.slice(start + 1, end - 1) : undefined;
  const bare = inner !== undefined && (inner.length > 5 || !LOOKS_TYPED.test(inner));
  return bare ? inner : text.slice(start, end);
}

function isTuple(members: JsonNode[]): boolean {
  return members.length <= MAX_TUPLE && !members.some(({ children }) => children);
}

/** The dotted name of member `key` in the field `parent`. */
export function fieldName(parent: string, key: string): string {
  return parent === "" ? key : `${parent}.${key}`;
}

/** The noisy fields of some records, except those that the query names or matches. */
export function droppedFields(entries: JsonEntry[], options: CompressorOptions): Dropped {
  const words = queryWords(options.query);
  const asked = (text = "") => mentions(text, words);
  const droppable = (name: string) => !name.includes("#") && !asked(name);
  const noisy = noisyColumns(entries, options.forAgent);
  const constant = noisy.constant.filter(droppable);
  const opaque = noisy.opaque.filter((name) =>
    droppable(name) && !entries.some(({ fields }) => asked(fields.get(name)))
  );
  const fields = [...constant, ...opaque];
  const first = entries[0].fields;
  const chars = fields.reduce((sum, name) => sum + name.length + first.get(name)!.length, 0);
  if (chars < MIN_DROPPED_CHARS || fields.length === first.size) return { fields: new Set() };
  const facts = [
    constant.length ? `${listed(constant)} (same in all)` : [],
    opaque.length ? `${listed(opaque)} (links or digests)` : [],
  ];
  return { fields: new Set(fields), note: note(`left out below: ${facts.flat().join("; ")}`) };
}

function listed(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(", ") + (more > 0 ? ` and ${more} more fields` : "");
}

/** Words the gaps among `entries`. A gap lists the keys of a map, and names, for an agent. */
export function gapWording(
  entries: JsonEntry[],
  { forAgent }: CompressorOptions,
): (left: JsonEntry[]) => string {
  const field = forAgent ? nameField(entries) : undefined;
  return (left) => {
    const facts = describeEntries(left);
    if (!forAgent) return facts;
    const names = left.flatMap(({ key, fields }) => key ?? fields.get(field ?? "") ?? []);
    if (names.length === 0) return facts;
    return `${facts}; ${left[0].key === undefined ? field : "keys"}: "${names.join('","')}"`;
  };
}
