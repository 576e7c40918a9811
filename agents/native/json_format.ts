import * as jsonc from "jsonc-parser";
import type { Node, ParseError } from "jsonc-parser";
import { type Format, type Place, SyntaxFault } from "./format.ts";

/** JSON, perhaps with comments. The library's `modify` reformats neighbours, so edits are splices. */
export const json: Format = {
  empty: "{}\n",
  parse(text) {
    const errors: ParseError[] = [];
    const value = jsonc.parse(text, errors);
    if (errors.length === 0) return value;
    const kind = jsonc.printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new SyntaxFault(`not valid JSON (${kind.toLowerCase()})`, line);
  },
  put(text, place, value, spelling) {
    const node = nodeAt(text, place);
    if (!node) return insert(text, nodeAt(text, place.slice(0, -1))!, place.at(-1)!, value);
    if (value === undefined) return remove(text, node);
    return text.slice(0, node.offset) + (spelling ?? JSON.stringify(value)) + text.slice(end(node));
  },
  spelling(text, place) {
    const node = nodeAt(text, place);
    return node && text.slice(node.offset, end(node));
  },
};

/** Whether a JSON text has comments, which neither agent accepts. */
export function hasComments(text: string): boolean {
  let found = false;
  jsonc.visit(text, { onComment: () => found = true });
  return found;
}

function nodeAt(text: string, place: Place): Node | undefined {
  return jsonc.findNodeAtLocation(jsonc.parseTree(text)!, place);
}

function end({ offset, length }: Node): number {
  return offset + length;
}

/** Adds a last entry, on a line of its own and after any comment. */
function insert(text: string, parent: Node, key: string | number, value: unknown): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const lineStart = text.lastIndexOf("\n", parent.offset) + 1;
  const indent = /^[ \t]*/.exec(text.slice(lineStart, parent.offset))![0];
  const newline = (text.includes("\r\n") ? "\r\n" : "\n") + indent;
  const name = parent.type === "object" ? `${JSON.stringify(key)}: ` : "";
  const entry = `\n${name}${JSON.stringify(value, null, unit)}`.replaceAll("\n", newline + unit);

  const last = parent.children?.at(-1);
  const close = end(parent) - 1;
  if (!last) return text.slice(0, close) + entry + newline + text.slice(close);
  const comments = text.slice(end(last), close).trimEnd();
  return `${text.slice(0, end(last))},${comments}${entry}${
    text.slice(end(last) + comments.length)
  }`;
}

/** Takes out an entry, its line and one comma. */
function remove(text: string, node: Node): string {
  const entry = node.parent!.type === "property" ? node.parent! : node;
  const siblings = entry.parent!.children!;
  const previous = siblings[siblings.indexOf(entry) - 1];
  const before = text.slice(0, entry.offset);
  const lineStart = before.lastIndexOf("\n");
  const isOwnLine = lineStart >= 0 && !before.slice(lineStart).trim();
  const head = isOwnLine ? before.slice(0, lineStart).replace(/\r$/, "") : before;
  const tail = text.slice(end(entry));
  // What follows on the same line must not end up inside a comment.
  const gap = head.slice(previous ? end(previous) : entry.parent!.offset);
  const lead = /\/\/.*$/.test(gap) && !/^\r?\n/.test(tail) ? before : head;
  if (previous) return withoutComma(lead, end(previous)) + tail;
  if (siblings.length > 1) return lead + withoutComma(tail, 0);
  return lead + (/\/\/.*$/.test(gap) ? tail : tail.replace(/^\r?\n[ \t]*(?=[\]}])/, ""));
}

/** Drops the comma that is the next token. */
function withoutComma(text: string, from: number): string {
  const scanner = jsonc.createScanner(text, true);
  scanner.setPosition(from);
  scanner.scan();
  return text.slice(0, scanner.getTokenOffset()) + text.slice(scanner.getPosition());
}
