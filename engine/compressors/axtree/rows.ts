import type { Span } from "../gaps.ts";
import { lineOf, type ReadNode } from "./tree.ts";

/** One line of a view. Its span also takes in the wrappers that were folded before it. */
export interface Row extends Span {
  node: ReadNode;
  text: string;
  depth: number;
  /** Index of the row that it stands under. */
  parent?: number;
  /** The nodes that it shows. */
  shown: ReadNode[];
}

/** A subtree on one line. */
interface Inline {
  text: string;
  shown: ReadNode[];
}

const CELLS = ["cell", "gridcell", "columnheader", "rowheader"];
/** Roles that say nothing without a name, a reference or a state. */
const WRAPPERS = new Set([
  ...CELLS,
  ...["generic", "paragraph", "list", "listitem", "rowgroup", "row", "term", "definition"],
]);
/** Roles whose content reads as one line. */
const PHRASES = new Set([
  ...CELLS,
  ...["generic", "paragraph", "listitem", "row", "term", "definition", "heading", "link", "button"],
  ...["clickable", "alert", "status", "article", "caption", "deletion", "insertion"],
]);
/** A line holds a long paragraph, or a card of a few parts, and is still read at a glance. */
const LINE = { chars: 1200, parts: 8 };

/** The rows of a tree, with wrappers folded and each small subtree on one line. */
export function rowsOf(root: ReadNode): Row[] {
  const rows: Row[] = [];
  // By the node's line. Null if it does not fit on one.
  const inlines = new Array<Inline | null | undefined>(root.to + 1);
  const place = (node: ReadNode, depth: number, parent?: number): void => {
    const inline = inlineOf(node, inlines);
    const bare = isWrapper(node);
    if (inline ? inline.text : !bare) {
      const { text, shown } = inline ?? { text: headOf(node), shown: [node] };
      const from = (rows.at(-1)?.to ?? -1) + 1;
      rows.push({ node, text, shown, depth, parent, from, to: inline ? node.to : node.from });
    }
    if (inline) return;
    const first = rows.length;
    for (const child of spoken(node)) {
      if (!bare) place(child, node === root ? 0 : depth + 1, first - 1);
      // What follows an item's first line, such as a nested list, stands under that line.
      else if (node.role === "listitem" && rows.length > first) place(child, depth + 1, first);
      else place(child, depth, parent);
    }
  };
  place(root, 0);
  rows[rows.length - 1].to = root.to;
  return rows;
}

function isWrapper({ role, name, ref, facts }: ReadNode): boolean {
  return WRAPPERS.has(role) && !name && !ref && !facts;
}

/** A node's own words. A link with a name needs no address, as it is followed by reference. */
function headOf(node: ReadNode): string {
  const { role, name, ref, facts, url } = node;
  if ((role === "text" || CELLS.includes(role)) && !ref && !facts) return JSON.stringify(name);
  const level = role === "heading" && /^level=(\d)$/.exec(facts);
  if (level) return lineOf({ role: `h${level[1]}`, name, ref, facts: "" });
  return lineOf({ role, name, ref, facts, url: role === "link" && name ? undefined : url });
}

/** A node's children, less each label that only repeats the name of its control or group. */
function spoken({ name, role, children }: ReadNode): ReadNode[] {
  if (children.length === 0) return children;
  return children.filter((child, index) => {
    if (child.role !== "text" || child.ref) return true;
    const named = [children[index - 1], children[index + 1]].filter((other) => other?.ref);
    return !named.some((other) => other.name === child.name) &&
      (role === "page" || child.name !== name);
  });
}

function inlineOf(node: ReadNode, known: (Inline | null | undefined)[]): Inline | null {
  if (known[node.from] === undefined) known[node.from] = join(node, known) ?? null;
  return known[node.from] as Inline | null;
}

function join(node: ReadNode, known: (Inline | null | undefined)[]): Inline | undefined {
  const head = isWrapper(node) ? "" : headOf(node), shown = [node];
  const children = spoken(node);
  if (children.length === 0) return { text: head, shown };
  if (!PHRASES.has(node.role)) return undefined;
  const texts: string[] = [];
  for (const child of children) {
    const part = inlineOf(child, known);
    if (!part) return undefined;
    // An empty cell keeps its place, so that the others stay under their headings.
    if (part.text || node.role === "row") texts.push(part.text);
    for (const each of part.shown) shown.push(each);
  }
  const body = texts.join(node.role === "row" ? " | " : " ");
  const isBlock = ["generic", "article"].includes(node.role) &&
    (shown.filter((each) => !isWrapper(each)).length > LINE.parts ||
      shown.some(({ role }) => role === "paragraph") && body.length > LINE.chars / 4);
  if (isBlock || (body.length > LINE.chars && node.role !== "row")) return undefined;
  return { text: head ? `${head}: ${body}` : body, shown };
}
