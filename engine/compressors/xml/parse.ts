/** An element, or a comment or declaration, as offsets in its document. */
export interface XmlNode {
  /** The tag's name. A comment or declaration has none. */
  name: string;
  start: number;
  /** Where the content starts and ends, between the tags. */
  inner: number;
  outer: number;
  end: number;
  children: XmlNode[];
  /** Whether it has text of its own, so that white space inside it may matter. */
  hasText: boolean;
}

/** Deeper than any real document, and shallow enough to walk by recursion. */
const MAX_DEPTH = 200;
const CLOSERS = [["<!--", "-->"], ["<![CDATA[", "]]>"], ["<?", "?>"], ["<!", ">"]];

/** A nameless node for the whole text, unless tags mismatch. A text cut short ends what is open. */
export function parseXml(text: string): XmlNode | undefined {
  const tag = /<\/?[\p{L}_][^\s/<>]{0,200}(?=[\s/>])(?:[^<>"']|"[^"]*"|'[^']*'){0,2000}>/uy;
  const ink = /\S/g;
  const word = /[^\s/>]+/y;
  const nameAt = (start: number) => {
    word.lastIndex = start;
    word.test(text);
    return text.slice(start, word.lastIndex);
  };
  const nodeAt = (name: string, start: number, inner: number, end: number): XmlNode => (
    { name, start, inner, outer: end, end, children: [], hasText: false }
  );
  const open = [nodeAt("", 0, 0, text.length)];
  for (let at = 0; at < text.length;) {
    const parent = open[open.length - 1];
    ink.lastIndex = at;
    if (!ink.test(text)) break;
    const start = text.indexOf("<", at);
    if (start !== ink.lastIndex - 1) {
      // Text that ends the input is where it was cut, and is no reason to leave its parent whole.
      if (start < 0 && parent.children.length > 0) return ending(parent, ink.lastIndex - 1);
      parent.hasText = true;
      if (start < 0) break;
    }
    tag.lastIndex = start;
    const isTag = tag.test(text);
    at = tag.lastIndex;
    if (!isTag) {
      const closer = CLOSERS.find(([opener]) => text.startsWith(opener, start))?.[1];
      const end = text.indexOf(closer ?? "<", start + 1);
      if (end < 0) return ending(parent, start);
      if (!closer) return undefined;
      at = end + closer.length;
      if (closer === "]]>") parent.hasText = true;
      else parent.children.push(nodeAt("", start, at, at));
    } else if (text[start + 1] === "/") {
      if (open.pop()!.name !== nameAt(start + 2)) return undefined;
      parent.outer = start;
      parent.end = at;
      // A list that grew keeps room to grow, several times its size. A copy does not.
      if (parent.children.length > 0) parent.children = parent.children.slice();
    } else {
      const isEmpty = text[at - 2] === "/";
      const node = nodeAt(nameAt(start + 1), start, at, isEmpty ? at : text.length);
      parent.children.push(node);
      if (!isEmpty && open.push(node) > MAX_DEPTH) return undefined;
    }
  }
  return open[0];

  function ending(parent: XmlNode, start: number): XmlNode {
    parent.children.push(nodeAt("", start, text.length, text.length));
    return open[0];
  }
}

/** Visits an element's attributes, as written, without their quotes. */
export function forEachAttribute(
  text: string,
  { name, start, inner }: XmlNode,
  visit: (key: string, value: string) => void,
): void {
  const attribute = /\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*')/y;
  let from = attribute.lastIndex = start + name.length + 1;
  for (; from < inner - 2 && attribute.test(text); from = attribute.lastIndex) {
    const equals = text.indexOf("=", from);
    const close = attribute.lastIndex - 1;
    visit(
      text.slice(from, equals).trim(),
      text.slice(text.indexOf(text[close], equals) + 1, close),
    );
  }
}
