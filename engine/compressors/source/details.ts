import type { Node } from "web-tree-sitter";
import { indentOf } from "../lines.ts";

/** What a line that an outline leaves out belongs to. */
export type Detail = "body" | "comment" | "values" | "punctuation";

/** Node types, across all the grammars. */
const FUNCTIONS = [
  "function_definition function_declaration function_item function_expression func_literal",
  "generator_function generator_function_declaration arrow_function lambda_expression",
  "method singleton_method method_definition method_declaration closure_expression",
  "constructor_declaration compact_constructor_declaration destructor_declaration",
  "operator_declaration accessor_declaration local_function_statement anonymous_function",
].join(" ").split(" ");
const DECLARATIONS = [...FUNCTIONS, "class_declaration", "class_definition"];
const IS_FUNCTION = new Set(FUNCTIONS);
/** Bodies that no function node has as its `body` field: animations and macros. */
const BARE_BODY = /^(?:keyframe_block_list|macro_rule|preproc_function_def)$/;
const LITERAL = new RegExp(
  "^(?:array|list|tuple|set|dictionary|hash|object|literal_value|initializer_list|heredoc_body|" +
    "(?:array|array_creation|initializer)_expression|array_initializer|" +
    "(?:template_|concatenated_)?string|raw_string_literal)$",
);
/** A macro makes the C++ grammar read `namespace a MACRO(b) {` as a function. */
const TYPE_HEAD = /\bnamespace\s|\b(?:class|struct|enum)\s[^()]*$/;
const EXPORT_LIST = /__all__|exports\b|export default/;
/** A function that is bound to a name, or passed along with a title, as a test is. */
const NAMED = /\b(?:function\*?|class|def|fn) \w|[\w$] ?[=:] ?(?:async )?(?:function|\()|\(["'`]/;
const LICENCE = /copyright|licen[sc]e/i;

/** A literal with more lines is data, of which the first lines show the form. */
const LITERAL_LINES = { most: 12, shown: 3 };
/** A body this long, if it is a callback or this share of the file, is a module in disguise. */
const WRAPPER = { lines: 30, share: 1 / 3 };
/** Declarations nest far less deeply. What lies deeper stays as it is. */
const MAX_DEPTH = 60;

/** Reads syntax trees for the lines that an outline can do without. */
export class Marker {
  /** For each such line, what it belongs to. */
  readonly details: (Detail | undefined)[];

  constructor(private readonly lines: readonly string[]) {
    this.details = new Array(lines.length).fill(undefined);
  }

  visitChildren(parent: Node, depth = 0): void {
    if (depth > MAX_DEPTH) return;
    let comment: { from: number; to: number } | undefined;
    for (const node of parent.namedChildren) {
      const { type, startPosition: { row: from } } = node;
      const to = lastRow(node);
      const isComment = type.endsWith("comment") && this.hasOwnLines(node);
      if (comment && !(isComment && from === comment.to + 1)) {
        this.comment(comment.from, comment.to, from === comment.to + 1);
        comment = undefined;
      }
      if (isComment) comment = { from: comment?.from ?? from, to };
      else if (to > from) this.visit(node, type, from, to, depth);
    }
    if (comment) this.comment(comment.from, comment.to, false);
  }

  private visit(node: Node, type: string, from: number, to: number, depth: number): void {
    const body = IS_FUNCTION.has(type) ? node.childForFieldName("body") : null;
    if (body && !this.isType(node, body)) this.body(node, body);
    else if (type === "rule_set") this.mark(node.lastChild!.startPosition.row + 1, to, "body");
    else if (type === "script_block_body") this.body(node, node);
    else if (BARE_BODY.test(type)) this.mark(from + 1, to, "body");
    else if (isDocstring(node, type)) this.comment(from, to, true);
    else if (this.isData(node, type, to - from)) {
      this.mark(from + LITERAL_LINES.shown, to - 1, "values");
    } else this.visitChildren(node, depth + 1);
  }

  private body(owner: Node, body: Node): void {
    const start = body.startPosition.row;
    const from = this.startsLine(body) ? start : start + 1;
    const end = lastRow(owner);
    // The last line may go on, as in `}, 500);` or `}, function () {`.
    const goesOn = /\w/.test(this.lines[end]?.slice(owner.endPosition.column) ?? "");
    const to = goesOn ? end - 1 : end;
    this.mark(from, to, "body");
    if (/^\s*r?(?:"""|''')/.test(this.lines[start])) this.showFirstWords(from, to);
    if (body.hasError) this.showOutdented(from, to, indentOf(this.lines[owner.startPosition.row]));
    const length = to - from;
    if (length < WRAPPER.lines) return;
    if (length >= this.lines.length * WRAPPER.share || isCallback(owner)) this.showInner(body);
  }

  /** Of a comment on a declaration, or on the whole file, the first line with words stays. */
  private comment(from: number, to: number, isAttached: boolean): void {
    this.mark(from, to, "comment");
    const isHeading = from <= 1 && !LICENCE.test(this.lines.slice(from, from + 3).join());
    if (isAttached || isHeading) this.showFirstWords(from, to);
  }

  private showFirstWords(from: number, to: number): void {
    for (let row = from; row <= to; row++) {
      const hasWords = /\p{L}{2}/u.test(this.lines[row].replace("<summary>", ""));
      this.details[row] = hasWords ? undefined : "punctuation";
      if (hasWords) return;
    }
  }

  /** A body that did not parse may have swallowed the declarations after it. */
  private showOutdented(from: number, to: number, indent: number): void {
    for (let row = from; row <= to; row++) {
      const line = this.lines[row];
      if (indentOf(line) <= indent && /^\s*\w+\W+\w/.test(line)) this.details[row] = undefined;
    }
  }

  private showInner(body: Node): void {
    for (const inner of body.descendantsOfType(DECLARATIONS)) {
      const from = inner.startPosition.row;
      if (!inner.childForFieldName("name") && !NAMED.test(this.lines[from])) continue;
      const last = inner.childForFieldName("parameters")?.endPosition.row ?? from;
      this.details.fill(undefined, from, last + 1);
    }
  }

  private isType(owner: Node, body: Node): boolean {
    if (body.type !== "compound_statement") return false;
    const head = this.lines.slice(owner.startPosition.row, body.startPosition.row + 1);
    return TYPE_HEAD.test(head.join(" ").split("{", 1)[0].slice(-200));
  }

  private isData(node: Node, type: string, length: number): boolean {
    return length > LITERAL_LINES.most && LITERAL.test(type) && !node.hasError &&
      !EXPORT_LIST.test(this.lines[node.startPosition.row]) &&
      node.descendantsOfType(FUNCTIONS).length === 0;
  }

  private startsLine({ startPosition: { row, column } }: Node): boolean {
    return indentOf(this.lines[row] ?? "") >= column;
  }

  private hasOwnLines(node: Node): boolean {
    const { row, column } = node.endPosition;
    return this.startsLine(node) && (column === 0 || this.lines[row].trimEnd().length <= column);
  }

  private mark(from: number, to: number, detail: Detail): void {
    this.details.fill(detail, from, to + 1);
  }
}

/** A node that takes in its newline ends at the start of the next row. */
function lastRow({ endPosition: { row, column } }: Node): number {
  return column === 0 ? row - 1 : row;
}

function isDocstring(node: Node, type: string): boolean {
  return type === "expression_statement" && node.firstChild?.type === "string";
}

function isCallback(node: Node): boolean {
  return node.type !== "function_definition" && !node.childForFieldName("name") &&
    /^(?:arguments|parenthesized_expression|call_expression)$/.test(node.parent?.type ?? "");
}
