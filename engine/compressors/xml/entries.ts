import type { Entry } from "../records/entry.ts";
import { attributesOf, type XmlNode } from "./parse.ts";

/** An element as a record. Its attributes and those of its near descendants are its fields. */
export interface XmlEntry extends Entry {
  node: XmlNode;
  /** Whether a child or an attribute reports a failure or a skip. */
  flagged: boolean;
}

/** Fields come from this many levels below a record. What lies deeper is detail. */
const FIELD_DEPTH = 3;
const OUTCOME_TAG = /^(?:\w+:)?(?:(?:rerun|flaky)?(?:failure|error)|errorinfo|fault|skipped)$/i;
const OUTCOME_FIELD = /^(?:status|result|outcome)$/i;
/** A test called "reports an error" did not fail, so names are not searched for errors. */
const NAME_FIELD = /(?:^|\.)(?:\w*name|id|path|file|loc|link|href|artifactId)$/i;

/** Reads an element. Only with a query is all of its source searched. */
export function readEntry(text: string, node: XmlNode, hasQuery: boolean): XmlEntry {
  const fields = new Map<string, string>();
  const read = (each: XmlNode, path: string, depth: number) => {
    const prefix = path && `${path}.`;
    for (const [key, value] of attributesOf(text, each)) fields.set(prefix + key, value);
    if (each.hasText) fields.set(path || each.name, text.slice(each.inner, each.outer).trim());
    else if (each.children.length === 0 && path) fields.set(path, "");
    if (each.hasText || depth === FIELD_DEPTH) return;
    const names = each.children.map(({ name }) => name);
    const seen = new Set([""]);
    each.children.forEach((child, at) => {
      // Repeated children are records of their own. Of counters, the first is the total.
      const repeats = names[at + 1] === child.name && child.name !== "counter";
      if (!seen.has(child.name) && !repeats) read(child, prefix + child.name, depth + 1);
      seen.add(child.name);
    });
  };
  read(node, "", 0);
  let flagged = node.children.some(({ name }) => OUTCOME_TAG.test(name));
  let said = OUTCOME_TAG.test(node.name) ? node.name : "";
  fields.forEach((value, name) => {
    flagged ||= OUTCOME_FIELD.test(name) && /^(?:fail|error|broken)/i.test(value);
    if (!NAME_FIELD.test(name)) said += ` ${value}`;
  });
  return { node, fields, flagged, text: hasQuery ? text.slice(node.start, node.end) : said };
}

/** The field that names an element, if it has one. */
export function nameOf({ fields }: XmlEntry): string | undefined {
  const known = ["name", "testName", "title", "artifactId", "Include", "path", "loc", "key", "Key"];
  const field = known.find((name) => fields.get(name)) ??
    [...fields.keys()].find((name) => NAME_FIELD.test(name));
  if (field !== undefined) return fields.get(field);
  const [only] = fields.values();
  return fields.size === 1 && /\p{L}/u.test(only) ? only : undefined;
}
