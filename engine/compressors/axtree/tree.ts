import { indentOf } from "../lines.ts";

/** A node of an accessibility tree. As text it is one line, a space deeper than its parent's. */
export interface AxNode {
  role: string;
  name: string;
  /** What an action names it by, such as `e12`. */
  ref?: string;
  /** States and relations, as written: `required value="Ada" controls=e7`. */
  facts: string;
  /** Where a link leads, or the address of a page or frame. */
  url?: string;
  children: AxNode[];
}

/** A node that was read from text. `from` is the index of its line, `to` that of its subtree's last. */
export interface ReadNode extends AxNode {
  from: number;
  to: number;
  children: ReadNode[];
}

/** Real pages nest under 50 deep once lone wrappers are gone. This keeps recursion safe. */
export const MAX_DEPTH = 200;
/** A longer line is no browser's: texts are written in pieces, and names and values are cut. */
const MAX_LINE_CHARS = 100_000;
const LINE = /^([a-zA-Z][\w-]*)(?: ("(?:[^"\\]|\\.)*"))?(?: (e\d+)\b)?(.*?)(?: url=([^\s"]+))?$/s;

/** A node's own line. Names are quoted, so that a page's text cannot pass for structure. */
export function lineOf({ role, name, ref, facts, url }: Omit<AxNode, "children">): string {
  return [role, name && JSON.stringify(name), ref, facts, url && `url=${url}`]
    .filter(Boolean).join(" ");
}

/** A whole tree as text. */
export function writeTree(node: AxNode, depth = 0): string {
  const below = node.children.map((child) => writeTree(child, depth + 1));
  return `${" ".repeat(depth)}${lineOf(node)}\n${below.join("")}`;
}

/** The tree that `lines` spell, or nothing if one of them is no node. */
export function readTree(lines: readonly string[]): ReadNode | undefined {
  const open: ReadNode[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index], depth = indentOf(line);
    const fits = depth <= Math.min(open.length, MAX_DEPTH) && (depth === 0) === (index === 0);
    const node = fits && line.length <= MAX_LINE_CHARS && readNode(line.slice(depth), index);
    if (!node) return undefined;
    open.length = depth;
    open.at(-1)?.children.push(node);
    for (let up = 0; up < depth; up++) open[up].to = index;
    open.push(node);
  }
  return open[0];
}

function readNode(line: string, at: number): ReadNode | undefined {
  const [, role, quoted, ref, facts, url] = LINE.exec(line) ?? [];
  if (!role) return undefined;
  try {
    const name: string = quoted ? JSON.parse(quoted) : "";
    return { role, name, ref, facts: facts.trim(), url, children: [], from: at, to: at };
  } catch {
    return undefined;
  }
}

/** A node and all below it, in reading order. */
export function descendants<Node extends { children: Node[] }>(
  node: Node,
  found: Node[] = [],
): Node[] {
  found.push(node);
  for (const child of node.children) descendants(child, found);
  return found;
}
