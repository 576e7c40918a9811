import type { CompressorOptions, Gap, Part } from "../compressor.ts";
import { counted, gapPays, note, runsOf } from "../gaps.ts";
import { FieldCollector } from "../records/fields.ts";
import { selectNotable } from "../records/select.ts";
import { clipped, mentions, queryWords } from "../signals.ts";
import { type Dropped, droppedFields, fieldName, fieldsOf, gapWording } from "./entries.ts";
import { type Choice, chooseNumbers, chooseStrings } from "./values.ts";
import { type JsonNode, minified } from "./parse.ts";

/** Fewer objects than this are not a run of records. */
const MIN_RECORDS = 3;
/** Fewer plain values, or fewer members of an object, are read one by one. */
const MIN_VALUES = 20;
/** A value this short has no room for a run of records, and is only minified. */
const SMALL_CHARS = 120;
/** A string this long in base64 or hex is data, which no model reads. Its start says what kind. */
const BLOB = { chars: 1000, shown: 60, pattern: /^"(?:data:[\w/+.;-]{1,80},)?[\w+/=-]+"$/ };
/** An object with this many links that extend another of its links is listing an API's routes. */
const MIN_ROUTES = 6;

/** Writes one JSON text densely: runs of records get a line for each kept record, and gaps. */
export class JsonView {
  readonly #parts: Part[] = [];
  #line = "";
  /** How far lines have been counted. Gaps come in order, so the text is read once. */
  #counted = { lineEnd: -1, line: -1 };

  constructor(readonly text: string, readonly options: CompressorOptions) {}

  /** The view of `root`, without the `dropped` fields. */
  of(root: JsonNode, dropped?: ReadonlySet<string>): Part[] {
    this.#value(root, dropped);
    this.#break();
    return this.#parts;
  }

  #value(node: JsonNode, dropped?: ReadonlySet<string>, name = ""): void {
    const { children } = node;
    const source = this.text.slice(node.start, node.end);
    if (!children) this.#line += this.#scalar(source);
    else if (source.length < SMALL_CHARS && !dropped?.size) this.#line += minified(source);
    else {
      this.#line += source[0];
      if (this.#isRun(children)) this.#records(children);
      else this.#members(children, dropped, name);
      this.#line += source[source.length - 1];
    }
  }

  #scalar(source: string): string {
    if (source.length < BLOB.chars || !BLOB.pattern.test(source)) return source;
    const rest = counted(source.length - BLOB.shown - 1, "more character");
    return `${clipped(source, BLOB.shown)}${note(rest)}"`;
  }

  #members(members: JsonNode[], dropped: ReadonlySet<string> | undefined, parent: string): void {
    const nameOf = ({ key }: JsonNode) => fieldName(parent, key ?? "#");
    const isDropped = (node: JsonNode, name: string): boolean =>
      dropped!.has(name) || Boolean(node.children?.length) &&
        node.children!.every((child) => isDropped(child, fieldName(name, child.key ?? "#")));
    const left = dropped?.size ? members.filter((node) => !isDropped(node, nameOf(node))) : members;
    const routes = this.#routes(left);
    left.filter((node) => !routes.has(node)).forEach((node, index) => {
      this.#line += (index > 0 ? "," : "") + keyOf(node);
      this.#value(node, node.key === undefined ? undefined : dropped, nameOf(node));
    });
    if (routes.size > 0) this.#line += `,${note(`${routes.size} more links under "url"`)}`;
  }

  /** Members whose links start with that of the member `url`, where there are many. */
  #routes(members: JsonNode[]): Set<JsonNode> {
    const url = members.find(({ key }) => key === "url");
    const base = url ? `${this.text.slice(url.start, url.end - 1)}/` : "";
    if (!base.startsWith('"http') || this.options.forAgent) return new Set();
    const words = queryWords(this.options.query);
    const routes = members.filter(({ key, start, end }) =>
      this.text.startsWith(base, start) &&
      !mentions(key + this.text.slice(start, end), words)
    );
    return new Set(routes.length < MIN_ROUTES ? [] : routes);
  }

  /** An array of records or of many values, or an object whose members are mostly alike. */
  #isRun(members: JsonNode[]): boolean {
    if (members.length < MIN_RECORDS) return false;
    if (members[0].key !== undefined) {
      if (members.length < MIN_VALUES || !members.every(({ children }) => children)) return false;
      const firstKeys = new Set(members.map(({ children }) => children![0]?.key));
      return firstKeys.size <= members.length / 4;
    }
    if (members.every(({ start }) => this.text[start] === "{")) return true;
    const isName = ({ start }: JsonNode) => this.text[start] === '"';
    return members.length >= MIN_VALUES && !(this.options.forAgent && members.some(isName));
  }

  #records(nodes: JsonNode[]): void {
    const { text, options } = this;
    const plain = chooseNumbers(text, nodes, options) ?? chooseStrings(text, nodes, options);
    if (plain) return this.#chosen(nodes, plain);
    const collector = new FieldCollector();
    const entries = nodes.map((node) => ({
      key: node.key,
      text: text.slice(node.start, node.end),
      fields: fieldsOf(text, node, collector),
    }));
    const wording = gapWording(entries, this.options);
    this.#chosen(nodes, {
      kept: selectNotable(entries, this.options),
      describe: (start, count) => wording(entries.slice(start, start + count)),
    }, droppedFields(entries, this.options));
  }

  #chosen(nodes: JsonNode[], choice: Choice, dropped?: Dropped): void {
    const show = (node: JsonNode) => {
      const isFirst = node === nodes[0];
      if (node.children) this.#break();
      this.#line += keyOf(node);
      this.#value(node, isFirst ? undefined : dropped?.fields);
      if (node !== nodes.at(-1)) this.#line += ",";
      if (isFirst && dropped?.note) this.#push(dropped.note);
    };
    for (const { kept, start, records } of runsOf(nodes, choice.kept)) {
      const holds = kept ? "" : choice.describe(start, records.length);
      const [from, to] = [records[0].start, records[records.length - 1].end];
      if (kept || !gapPays(holds, to - from)) records.forEach(show);
      else {
        // The ends are always kept, so a gap has a neighbour on each side.
        const neighbours = [nodes[start - 1].end, nodes[start + records.length].start];
        this.#push(this.#gap([neighbours[0], from, to, neighbours[1]], holds));
      }
    }
  }

  /** A gap with line numbers if the records have lines to themselves, or else a note. */
  #gap(offsets: number[], holds: string): Gap | string {
    const [before, from, to, after] = offsets.map((offset) => this.#lineAt(offset));
    return before < from && to < after ? { from, to, holds } : note(`left out: ${holds}`);
  }

  #lineAt(offset: number): number {
    const count = this.#counted;
    for (; count.lineEnd < offset; count.line++) {
      const next = this.text.indexOf("\n", count.lineEnd + 1);
      count.lineEnd = next < 0 ? Infinity : next;
    }
    return count.line;
  }

  #push(part: Part): void {
    this.#break();
    this.#parts.push(part);
  }

  #break(): void {
    if (this.#line !== "") this.#parts.push(this.#line);
    this.#line = "";
  }
}

function keyOf({ key }: JsonNode): string {
  return key === undefined ? "" : `"${key}":`;
}
