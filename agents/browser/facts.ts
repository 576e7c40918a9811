import type { Protocol } from "puppeteer-core";
import { clipped } from "../../engine/compressors/signals.ts";

/** A node as Chrome reports it. */
export type RawNode = Protocol.Accessibility.AXNode;

/** A longer name or value is a document in an editor. Its start says which. */
export const MAX_VALUE_CHARS = 4000;
const FLAGS = ["selected", "disabled", "required", "readonly", "modal", "multiselectable", "busy"];
/** States that are worth telling when they are off too, and the word for that. */
const SWITCHES = { checked: "unchecked", pressed: "unpressed", expanded: "collapsed" };
const RANGES = ["slider", "progressbar", "meter"];

/** The value of a node's property. */
export function propertyOf(
  node: RawNode,
  name: string,
): Protocol.Accessibility.AXValue | undefined {
  return node.properties?.find((property) => property.name === name)?.value;
}

/** The backend ids of the nodes that a relation points to. */
export function relatedTo(node: RawNode, relation: string): number[] {
  return propertyOf(node, relation)?.relatedNodes?.map((each) => each.backendDOMNodeId) ?? [];
}

/** A node's states and value, as words of its line. */
export function statesOf(node: RawNode, role: string, isPassword: boolean): string[] {
  const read = (name: string) => propertyOf(node, name)?.value;
  const states = FLAGS.filter(read);
  for (const [on, off] of Object.entries(SWITCHES)) {
    const state = { true: on, false: off, mixed: "mixed" }[String(read(on))];
    if (state) states.push(state);
  }
  const value = String(read("valuetext") || (node.value?.value ?? ""));
  // Chrome calls a required field invalid before anyone has touched it.
  const isUntouched = read("required") && !value && !propertyOf(node, "errormessage");
  if ((read("invalid") ?? "false") !== "false" && !isUntouched) states.push("invalid");
  if (role === "heading" && read("level")) states.push(`level=${read("level")}`);
  if (RANGES.includes(role)) states.push(`range=${read("valuemin")}..${read("valuemax")}`);
  if (isPassword) states.push(value ? "password filled" : "password");
  else if (value) states.push(pair("value", value));
  if (node.description?.value) states.push(pair("description", node.description.value));
  return states;
}

/** A fact whose value is a page's text. */
export function pair(key: string, value: string): string {
  return `${key}=${JSON.stringify(clipped(value, MAX_VALUE_CHARS))}`;
}
