import { Parser } from "htmlparser2";
import type { Span } from "../gaps.ts";

/** An element, with the lines that it spans and totals over all that it contains. */
export interface Element extends Span {
  name: string;
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
  /** Characters of text: in all, in links, and in links to the same page. */
  chars: number;
  linked: number;
  anchored: number;
  /** Whether it is or holds a main heading, the main region or a block of code. */
  hasContent: boolean;
  /** Whether it holds a table, a heading or a block of code. */
  hasStructure: boolean;
  /** Whether it is a header or lies in one. */
  inHeader: boolean;
}

/** Elements whose text no reader sees, and what a view calls them. */
export const UNREAD: ReadonlyMap<string, string> = new Map([
  ["script", "script"],
  ["style", "style"],
  ["svg", "drawing"],
  ["template", "template"],
  ["iframe", "frame"],
]);

/** Browsers stop nesting here too. Past it, the parser's work for each tag would keep growing. */
const MAX_DEPTH = 512;
const CONTENT = new Set(["h1", "main", "pre"]);
const STRUCTURE = new Set(["table", "h1", "h2", "h3", "pre"]);
/** A row or a cell ends whatever the one before it left open. */
const OWNERS = new Map([["tr", "table"], ["td", "tr"], ["th", "tr"]]);

/** The tree of the HTML that starts at `offset`, unless it nests too deeply. */
export function parseHtml(text: string, offset: number): Element | undefined {
  const open = [element("", {}, 0)];
  let tooDeep = false;
  let line = 0;
  let newline = text.indexOf("\n");
  const lineAt = (index: number) => {
    for (; newline >= 0 && newline < offset + index; line++) {
      newline = text.indexOf("\n", newline + 1);
    }
    return line;
  };
  const parser: Parser = new Parser({
    onopentag(name, attributes) {
      const child = element(name, attributes, lineAt(parser.startIndex));
      child.inHeader = name === "header" || open[open.length - 1].inHeader;
      const owner = OWNERS.get(name);
      const parent = owner && open.findLast((each) => each.name === owner || each.name === "table");
      (parent || open[open.length - 1]).children.push(child);
      tooDeep = open.push(child) > MAX_DEPTH;
      if (tooDeep) parser.pause();
    },
    ontext(data) {
      const parent = open[open.length - 1];
      if (UNREAD.has(parent.name)) return;
      parent.children.push(data);
      parent.chars += data.trim().length;
    },
    onclosetag(name, isImplied) {
      // A text that is cut off inside a tag closes an element that never opened.
      if (open[open.length - 1].name !== name) return;
      const child = open.pop()!;
      child.to = isImplied ? line : lineAt(parser.endIndex);
      addUp(open[open.length - 1], child);
    },
  });
  parser.end(text.slice(offset));
  return tooDeep ? undefined : open[0];
}

function element(name: string, attributes: Element["attributes"], line: number): Element {
  return {
    name,
    attributes,
    children: [],
    from: line,
    to: line,
    chars: 0,
    linked: 0,
    anchored: 0,
    hasContent: CONTENT.has(name),
    hasStructure: false,
    inHeader: false,
  };
}

function addUp(parent: Element, child: Element): void {
  if (UNREAD.has(child.name)) return;
  const href = child.name === "a" ? child.attributes.href : undefined;
  parent.chars += child.chars;
  parent.linked += href === undefined ? child.linked : child.chars;
  parent.anchored += href?.startsWith("#") ? child.chars : child.anchored;
  parent.hasContent ||= child.hasContent;
  parent.hasStructure ||= child.hasStructure || STRUCTURE.has(child.name);
}

/** The children that are elements with one of these names. */
export function childrenNamed({ children }: Element, ...names: string[]): Element[] {
  return children.filter((child): child is Element =>
    typeof child !== "string" && names.includes(child.name)
  );
}
