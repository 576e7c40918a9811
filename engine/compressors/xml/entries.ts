import type { Entry } from "../records/entry.ts";
import { FieldCollector, namesOf, type Places } from "../records/fields.ts";
import { forEachAttribute, type XmlNode } from "./parse.ts";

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
const FAILED = /^(?:fail|error|broken)/i;
/** A test called "reports an error" did not fail, so names are not searched for errors. */
const NAME_FIELD = /(?:^|\.)(?:\w*name|id|path|file|loc|link|href|artifactId)$/i;

/** Reads elements of one name. Only with a query is all of their source searched. */
export function readEntries(text: string, nodes: XmlNode[], hasQuery: boolean): XmlEntry[] {
  const collector = new FieldCollector();
  const isOutcome = ({ name }: XmlNode) => OUTCOME_TAG.test(name);
  const lead = isOutcome(nodes[0]) ? nodes[0].name : "";
  const searched = new Map<Places, { outcomes: number[]; sayings: number[] }>();
  return nodes.map((node) => {
    collect(text, node, "", 0, collector);
    const fields = collector.take();
    const { outcomes, sayings } = searched.getOrInsertComputed(fields.places, searchedIn);
    const flagged = node.children.some(isOutcome) ||
      outcomes.some((at) => FAILED.test(fields.values[at]));
    const said = `${lead} ${sayings.map((at) => fields.values[at]).join(" ")}`;
    return { node, fields, flagged, text: hasQuery ? text.slice(node.start, node.end) : said };
  });
}

/** The places of the fields that give an outcome, and of those that may tell of an error. */
function searchedIn(places: Places) {
  const where = (test: (name: string) => boolean) =>
    [...places].filter(([name]) => test(name)).map(([, at]) => at);
  return {
    outcomes: where((name) => OUTCOME_FIELD.test(name)),
    sayings: where((name) => !NAME_FIELD.test(name)),
  };
}

function collect(text: string, node: XmlNode, path: string, depth: number, into: FieldCollector) {
  const { children } = node;
  const prefix = path && `${path}.`;
  forEachAttribute(text, node, (key, value) => into.add(prefix + key, value));
  if (node.hasText) into.add(path || node.name, text.slice(node.inner, node.outer).trim());
  else if (children.length === 0 && path) into.add(path, "");
  if (node.hasText || depth === FIELD_DEPTH || children.length === 0) return;
  // Most elements have one child, which needs no record of the names seen.
  const seen = children.length > 1 ? new Set<string>() : undefined;
  children.forEach((child, at) => {
    const { name } = child;
    // Repeated children are records of their own. Of counters, the first is the total.
    const repeats = children[at + 1]?.name === name && name !== "counter";
    if (name && !seen?.has(name) && !repeats) collect(text, child, prefix + name, depth + 1, into);
    seen?.add(name);
  });
}

/** The field that names an element, if it has one. */
export function nameOf({ fields }: XmlEntry): string | undefined {
  const known = ["name", "testName", "title", "artifactId", "Include", "path", "loc", "key", "Key"];
  const names = namesOf(fields);
  const field = known.find((name) => fields.get(name)) ??
    names.find((name) => NAME_FIELD.test(name));
  if (field !== undefined) return fields.get(field);
  const only = names.length === 1 ? fields.get(names[0])! : "";
  return /\p{L}/u.test(only) ? only : undefined;
}
