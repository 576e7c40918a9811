import { type AxNode, descendants, MAX_DEPTH } from "../../engine/compressors/axtree/tree.ts";
import { clipped } from "../../engine/compressors/signals.ts";
import type { Element } from "./elements.ts";
import { MAX_VALUE_CHARS, pair, propertyOf, type RawNode, relatedTo, statesOf } from "./facts.ts";
import { type Piece, plain, withJoinedText } from "./text.ts";

/** What turning one document's nodes into ours needs from the page. */
export interface Surroundings {
  elements: ReadonlyMap<number, Element>;
  refOf(backendNodeId: number): string;
  isPassword(backendNodeId: number): boolean;
  /** An address as it may be shown. */
  shown(url: string): string;
  /** Told of each frame, whose content is read afterwards. */
  onFrame(node: AxNode, backendNodeId: number, depth: number): void;
}

const CONTROLS = new Set(
  ("button link textbox searchbox combobox listbox option checkbox radio switch slider spinbutton " +
    "tab treeitem menuitem menuitemcheckbox menuitemradio").split(" "),
);
/** Chrome's own roles, and those that only style text, as the roles that a model knows. */
const ROLES = new Map(
  Object.entries({
    button: "DisclosureTriangle DisclosureTriangleGrouped",
    textbox: "Date DateTime InputTime ColorWell",
    iframe: "Iframe IframePresentational",
    list: "DescriptionList",
    generic: "none RootWebArea LabelText Legend MenuListPopup LayoutTable LayoutTableRow " +
      "LayoutTableCell Figcaption Abbr code emphasis strong mark time sectionheader sectionfooter",
  }).flatMap(([role, others]) => others.split(" ").map((other) => [other, role] as const)),
);
const RELATIONS = ["controls", "errormessage", "activedescendant"];
/** Types of input whose name or role already says what they take. */
const PLAIN_INPUTS = /^(?:text|password|search|checkbox|radio|submit|button|range|number|image)$/i;

/** The content of a document, from Chrome's list of its nodes. It starts `depth` deep in a tree. */
export function contentOf(raw: RawNode[], page: Surroundings, depth: number): AxNode[] {
  const byId = new Map(raw.map((node) => [node.nodeId, node]));
  const exposed = raw.filter(({ ignored }) => !ignored);
  const present = new Set(exposed.map((node) => node.backendDOMNodeId));
  const related = new Set(exposed.flatMap((node) => RELATIONS.flatMap((r) => relatedTo(node, r))));
  const labels = new Set(exposed.flatMap((node) => relatedTo(node, "labelledby")));

  const below = (node: RawNode, depth: number, inControl: boolean): Piece[] => {
    if (depth >= MAX_DEPTH - 1) return [plain("note", "Unread: what is nested deeper.")];
    return (node.childIds ?? []).flatMap((id) =>
      byId.has(id) ? convert(byId.get(id)!, depth + 1, inControl) : []
    );
  };

  const convert = (node: RawNode, depth: number, inControl: boolean): Piece[] => {
    const given: string = node.ignored ? "none" : node.role?.value ?? "none";
    const name: string = node.ignored ? "" : node.name?.value ?? "";
    if (given === "StaticText" || given === "LineBreak") return [name];
    if (given === "ListMarker") return /[\p{L}\d]/u.test(name) ? [name] : [];
    if (given === "InlineTextBox") return [];

    const id = node.backendDOMNodeId ?? 0;
    const element = page.elements.get(id);
    const isEditor = propertyOf(node, "editable") && propertyOf(node, "focusable")?.value;
    const usual = ROLES.get(given) ?? given;
    const role = usual === "generic" && isEditor ? "textbox" : usual;
    const own = plain(role, clipped(name.trim(), MAX_VALUE_CHARS));
    const isControl = CONTROLS.has(role);
    // A label is clicked only in place of a control that is hidden.
    const reacts = element && !node.ignored && !inControl && !labels.has(id) &&
      !["html", "body"].includes(element.tag);
    if (isControl || related.has(id) || (reacts && element.isPointed)) own.ref = page.refOf(id);
    own.facts = node.ignored ? "" : factsOf(node, role, id).join(" ");
    const url = propertyOf(node, "url")?.value;
    if (role === "link" && url) own.url = page.shown(url);
    if (role === "iframe") page.onFrame(own, id, depth);

    // A field's children spell its value again.
    const isField = element?.tag === "input" || element?.tag === "textarea" || role === "textbox";
    const pieces = isField ? [] : below(node, depth, inControl || isControl);
    own.children = withJoinedText(pieces);
    if (reacts && element.isClickable && !descendants(own).some(({ ref }) => ref)) {
      own.ref = page.refOf(id);
    }
    if (role === "generic" && own.ref && !related.has(id)) own.role = "clickable";
    nameOnce(own, node);
    if (own.role !== "generic" || own.name || own.ref || own.facts) return [own];
    if (element?.isInline) return pieces;
    return own.children.length > 1 ? [own] : own.children;
  };

  const factsOf = (node: RawNode, role: string, id: number): string[] => {
    const facts = statesOf(node, role, page.isPassword(id));
    const { tag, attributes } = page.elements.get(id) ?? {};
    const type = tag === "input" && attributes?.get("type");
    if (type && !PLAIN_INPUTS.test(type)) facts.push(pair("type", type));
    const hint = attributes?.get("placeholder");
    if (hint && hint !== node.name?.value) facts.push(pair("placeholder", hint));
    for (const relation of RELATIONS) {
      const refs = relatedTo(node, relation).filter((other) => present.has(other)).map(page.refOf);
      if (refs.length > 0) facts.push(`${relation}=${refs}`);
    }
    return facts;
  };

  let content = withJoinedText(below(raw[0], depth, false));
  while (content.length === 1 && content[0].role === "generic" && !content[0].name) {
    content = content[0].children;
  }
  return content;
}

/** Leaves a node's words in its name or in its children, where Chrome gives them in both. */
function nameOnce(own: AxNode, raw: RawNode): void {
  const source = raw.name?.sources?.find(({ value, superseded }) => value && !superseded);
  const [first, second] = own.children;
  const isOneText = first?.role === "text" && !second;
  if (source?.type === "contents" && first) {
    const holdsMore = descendants(own).slice(1).some(({ ref }) => ref);
    if (isOneText || (CONTROLS.has(own.role) && !holdsMore)) own.children = [];
    else if (!CONTROLS.has(own.role)) own.name = "";
  } else if (isOneText && own.role === "clickable" && !own.name) {
    [own.name, own.children] = [first.name, []];
  }
}
