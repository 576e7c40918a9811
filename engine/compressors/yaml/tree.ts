import type { Span } from "../gaps.ts";
import { indentOf } from "../lines.ts";

/** A document, a member of a map, an item of a list, a comment, or a line that is none of these. */
export interface YamlNode extends Span {
  kind: "document" | "member" | "item" | "comment" | "stray";
  /** A member's key as written. */
  key: string;
  /** The text after the key or dash, as written. Its further lines lose their key's indentation. */
  value: string;
  children: YamlNode[];
}

/** Deeper than configuration nests. Walks recurse, so this bounds the stack too. */
const MAX_DEPTH = 64;
/** The usual step of indentation. */
const STEP = 2;
/** Anchors and tags are shorter than this. */
const MAX_PROPERTY_CHARS = 200;
const KEY = /^("(?:[^"\\]|\\.){0,200}"|'[^']{0,200}'|[^\s"'[{#]\S{0,200}?):(?: +|$)/;
const DOCUMENT = /^---(?: |$)/;
const DASH = /^-(?: +|$)/;
/** An anchor, a tag or a comment, after which a map or a list may still follow. */
const NO_SCALAR = /^(?:[&!]\S*)?(?: *#.*)?$/;

/**
 * The documents of a stream, read by indentation alone, so that cut-off and templated text has a
 * tree too and values keep their spelling. `undefined` past `MAX_DEPTH`.
 */
export function readDocuments(lines: readonly string[]): YamlNode[] | undefined {
  const documents: YamlNode[] = [];
  let open: { node: YamlNode; indent: number; isScalar?: boolean }[] = [];
  let comments: YamlNode[] = [];
  const settleComments = (parent: YamlNode) => {
    for (const comment of comments) parent.children.push(comment);
    comments = [];
  };
  const endDocument = () => {
    if (open.length === 0 || comments.length === 0) return;
    open[0].node.to = comments[comments.length - 1].to;
    settleComments(open[0].node);
  };
  const add = (node: YamlNode, indent: number) => {
    while (open[open.length - 1].indent >= indent) {
      // A list that grew keeps room to grow, several times its size. A copy does not.
      const { node } = open.pop()!;
      if (node.children.length > 0) node.children = node.children.slice();
    }
    const parent = open[open.length - 1].node;
    if (comments.length > 0) settleComments(parent);
    parent.children.push(node);
    open.push({ node, indent, isScalar: undefined });
  };
  for (let at = 0; at < lines.length; at++) {
    let indent = indentOf(lines[at]);
    let text = lines[at].trim();
    if (text === "") continue;
    const starts = indent === 0 && DOCUMENT.test(text);
    if (starts || open.length === 0) {
      endDocument();
      open = [{ node: nodeAt(at, "document", "", starts ? text.slice(4) : ""), indent: -1 }];
      documents.push(open[0].node);
      if (starts) continue;
    }
    const last = open[open.length - 1];
    // Decided once, since reading a value that grows line by line would copy it each time.
    last.isScalar ??= (last.node.kind === "member" || last.node.kind === "item") &&
      !NO_SCALAR.test(last.node.value.slice(0, MAX_PROPERTY_CHARS));
    if (last.isScalar && indent > last.indent) {
      last.node.value += `\n${lines[at].slice(Math.min(indent, last.indent + STEP))}`;
    } else if (text[0] === "#") {
      comments.push(nodeAt(at, "comment", "", text));
      continue;
    } else {
      for (let dash; (dash = DASH.exec(text)) && open.length <= MAX_DEPTH;) {
        // A list may stand at its key's own indentation, and still belongs to it.
        add(nodeAt(at, "item", "", ""), indent + 0.5);
        indent += dash[0].length;
        text = text.slice(dash[0].length);
      }
      const key = KEY.exec(text);
      const top = open[open.length - 1].node;
      if (key) add(nodeAt(at, "member", key[1], text.slice(key[0].length)), indent);
      else if (top.kind === "item" && top.from === at) top.value = text;
      else add(nodeAt(at, "stray", "", text), indent);
      if (open.length > MAX_DEPTH) return undefined;
    }
    for (let depth = 0; depth < open.length; depth++) open[depth].node.to = at;
  }
  endDocument();
  return documents;
}

function nodeAt(line: number, kind: YamlNode["kind"], key: string, value: string): YamlNode {
  return { kind, key, value, from: line, to: line, children: [] };
}

/** The member of a map that has this key. */
export function memberOf(node: YamlNode | undefined, key: string): YamlNode | undefined {
  return node?.children.find((child) => child.key === key);
}

/** What a record is called: its key, or else the name that it gives itself. */
export function nameOf(node: YamlNode): string {
  const name = memberOf(node, "name") ?? memberOf(memberOf(node, "metadata"), "name") ??
    memberOf(node, "id");
  return node.key || (name?.value ?? "");
}
