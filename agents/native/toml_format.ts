import { parse, parseDocument, patch } from "@decimalturn/toml-patch";
import { messageOf } from "../../engine/errors.ts";
import { type Format, type Place, SyntaxFault, valueAt } from "./format.ts";
import { inlineToml, tomlKey } from "./inline_toml.ts";

/** A table's header or a key's line, by offsets in the text. `value` is where its value starts. */
interface Statement {
  place: string[];
  start: number;
  end: number;
  value?: number;
}

/**
 * TOML, with its comments and layout. The library's `patch` deletes the comments near a key along
 * with it, so edits are splices. It is used only inside an inline table.
 */
export const toml: Format = {
  empty: "",
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      // The library's earlier lines quote the file, which may hold a secret.
      const kind = messageOf(error).trim().split("\n").at(-1);
      throw new SyntaxFault(`not valid TOML (${kind})`, (error as { line?: number }).line ?? 1);
    }
  },
  put(text, place, value, spelling) {
    const all = statementsOf(text);
    const inline = all.some((each) => each.value && isInside(place.slice(0, -1), each.place));
    if (inline) return patched(text, place, value);
    const own = all.filter((each) => isInside(each.place, place));
    if (value === undefined) return own.reduceRight(without, text);
    if (own.length === 0) return inserted(text, all, place, value);
    return text.slice(0, own[0].value) + (spelling ?? inlineToml(value)) + text.slice(own[0].end);
  },
  spelling(text, place) {
    const own = statementsOf(text).find((each) => each.value && isInside(each.place, place));
    return own && text.slice(own.value, own.end);
  },
};

function statementsOf(text: string): Statement[] {
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const at = ({ line, column }: { line: number; column: number }) => lineStarts[line - 1] + column;
  type Blocks = ReturnType<typeof parseDocument>["cst"];
  const read = (blocks: Blocks, table: string[]): Statement[] =>
    blocks.flatMap((block) => {
      if (!("key" in block)) return [];
      const start = at(block.loc.start);
      if ("items" in block) {
        const place = block.key.item.value;
        return [{ place, start, end: at(block.key.loc.end) }, ...read(block.items, place)];
      }
      const { start: value, end } = block.value.loc;
      return [{ place: [...table, ...block.key.value], start, end: at(end), value: at(value) }];
    });
  return read(parseDocument(text).cst, []);
}

function isInside(place: Place, outer: Place): boolean {
  return outer.every((key, at) => key === place[at]);
}

/** A table goes last. A key goes after the last one of its table, or else first in it. */
function inserted(text: string, all: Statement[], place: Place, value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const line = (keys: Place, item: unknown) =>
    `${keys.map(tomlKey).join(".")} = ${inlineToml(item)}`;
  if (isTable(value)) {
    const entries = Object.entries(value);
    const [key, first] = entries[0];
    if (entries.length === 1 && isTable(first)) return inserted(text, all, [...place, key], first);
    const header = `[${place.map(tomlKey).join(".")}]`;
    const lines = ["", "", header, ...entries.map(([key, item]) => line([key], item))];
    const end = text.replace(/\r?\n$/, "").length;
    return text.slice(0, end) + lines.join(newline) + text.slice(end);
  }
  const parent = place.slice(0, -1);
  const header = all.findLast((each) => !each.value && isInside(parent, each.place));
  const next = all.findIndex((each) => !each.value && each.start > (header?.start ?? -1));
  const last = (next < 0 ? all : all.slice(0, next)).at(-1);
  const entry = line(place.slice(header?.place.length), value);
  if (!last) return entry + newline + text;
  const end = last.end + text.slice(last.end).search(/\r?\n|$/);
  return text.slice(0, end) + newline + entry + text.slice(end);
}

/** Takes out a statement and its line, and the empty line above a header. Comments stay. */
function without(text: string, { start, end, value }: Statement): string {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  if (/^[ \t]*#/.test(tail)) return head + tail.trimStart();
  if (!head) return tail.replace(/^\r?\n/, "");
  return head.replace(value ? /\r?\n[ \t]*$/ : /(\r?\n){1,2}[ \t]*$/, "") + tail;
}

function patched(text: string, place: Place, value: unknown): string {
  const root = parse(text);
  const parent = valueAt(root, place.slice(0, -1)) as Record<string, unknown>;
  if (value === undefined) delete parent[place.at(-1)!];
  else parent[place.at(-1)!] = value;
  return patch(text, root);
}

function isTable(value: unknown): value is object {
  return typeof value === "object" && !Array.isArray(value);
}
