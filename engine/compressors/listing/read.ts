import type { Span } from "../gaps.ts";
import { folderOf, isPath } from "../paths/read.ts";

/** One file or folder in a listing. */
export interface Item extends Span {
  /** From the listing's root, with no separator at its end. */
  path: string;
  isFolder: boolean;
  /** The item whose line says which folder this one is in: a tree's branch, or a heading. */
  parent?: Item;
  /** Its `size`, `mode`, `owner` and `link`, where the listing gives them. */
  fields: ReadonlyMap<string, string>;
}

const DATE = String
  .raw`(?:\S{1,9} +\S{1,9} +(?:\d\d?:\d\d|\d{4})|\d{4}-\d\d-\d\d \S+(?: [+-]\d{4})?)`;
/** `ls -l`, after any inode and block count, as `find -ls` prints them, or `tar -tv`. */
export const LONG = new RegExp(
  String
    .raw`^(?: {0,12}\d{1,20} {1,9}){0,2}([-dlcbps][-rwxsStT]{9})[.+@]? +(?:\d+ |(?=\S+/))(\S+) +(?:\S+ +)??` +
    String.raw`(\d[\d.,]{0,20}[BKMGT]?) ${DATE} +(.+)`,
);
export const BRANCH =
  /^((?:[│|][ \u00a0]{3}| {4}){0,99})(?:[├└]──|[|`]--) (?:\[([^\]]{1,80})\] +)?(.+)/;
/** `du`, and `grep -c`. */
const SIZED = /^ {0,4}(\d[\d.,]{0,20}[BKMGT]?)\t(\S.*)|^([^:\s]{1,400}):(\d{1,9})$/;
/** Above each folder of `ls -R`. */
export const HEADING = /^(?:\.{1,2}|[^\s:]{0,300}\/[^:]{0,300}|[\w.-]{1,99}):$/;
export const TOTAL = /^total \d[\d.,]*[BKMGT]?$/;
const NO_FIELDS: ReadonlyMap<string, string> = new Map();

/** A line that gives only a path and its size or count. */
export function readSized(line: string): { path: string; size: string } | undefined {
  const match = SIZED.exec(line);
  return match ? { path: match[2] ?? match[3], size: match[1] ?? match[4] } : undefined;
}

/** The items of a listing, in any of its layouts. Other lines, such as errors, are none. */
export function readItems(lines: readonly string[]): Item[] {
  const items: Item[] = [];
  const branches: Item[] = [];
  let heading: Item | undefined;
  const add = (at: number, name: string, parent?: Item, fields = NO_FIELDS) => {
    const [own, link] = name.includes(" -> ") ? name.split(" -> ") : [name];
    const slashed = own.length > 1 && (own.endsWith("/") || own.endsWith("\\"));
    const path = (parent ? `${parent.path}/` : "") + (slashed ? own.slice(0, -1) : own);
    const isFolder = fields.get("mode")?.[0] === "d" || slashed;
    if (link) fields = new Map([...fields, ["link", link]]);
    items.push({ from: at, to: at, path, isFolder, parent, fields });
    if (parent) parent.isFolder = true;
    return items[items.length - 1];
  };
  lines.forEach((line, at) => {
    let match;
    if (isPath(line)) add(at, line, heading);
    else if ((match = LONG.exec(line))) {
      const [, mode, owner, size, name] = match;
      add(at, name, heading, new Map([["mode", mode], ["owner", owner], ["size", size]]));
    } else if ((match = BRANCH.exec(line))) {
      const depth = match[1].length / 4;
      const size = match[2]?.match(/(?<=^| )\d[\d.]*[KMGT]?(?= |$)/)?.[0];
      const fields = size ? new Map([["size", size]]) : NO_FIELDS;
      branches[depth] = add(at, match[3], branches[depth - 1], fields);
    } else if ((match = readSized(line))) {
      add(at, match.path, undefined, new Map([["size", match.size]]));
    } else if (HEADING.test(line) && !lines[at - 1]) {
      heading = add(at, line.slice(0, -1));
      heading.isFolder = true;
      if (TOTAL.test(lines[at + 1] ?? "")) heading.to++;
    }
  });
  const folders = new Set(items.map(({ path }) => folderOf(path).slice(0, -1)));
  for (const item of items) item.isFolder ||= folders.has(item.path);
  return items;
}
