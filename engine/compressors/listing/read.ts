import type { Span } from "../gaps.ts";
import { folderOf, isPath } from "../paths/read.ts";

/** One file or folder in a listing. */
export interface Item extends Span {
  /** From the listing's root, with a separator at its end. */
  folder: string;
  name: string;
  isFolder: boolean;
  /** The item whose line says which folder this one is in: a tree's branch, or a heading. */
  parent?: Item;
  /** Each of these is set where the listing gives it. */
  size?: string;
  mode?: string;
  owner?: string;
  link?: string;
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
const ARROW = " -> ";
const SIZE = /(?<=^| )\d[\d.]*[KMGT]?(?= |$)/;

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
  let last: Item | undefined;
  /** The folders within the last item's own text, as against those of its parent. */
  let inner = "";
  const add = (
    at: number,
    text: string,
    parent?: Item,
    size?: string,
    mode?: string,
    owner?: string,
  ) => {
    const arrow = text.indexOf(ARROW);
    const link = arrow < 0 ? undefined : text.split(ARROW)[1];
    const own = arrow < 0 ? text : text.slice(0, arrow);
    const slashed = own.length > 1 && (own.endsWith("/") || own.endsWith("\\"));
    const path = slashed ? own.slice(0, -1) : own;
    // Neighbours mostly share a folder, and then share its string too.
    const isBeside = last && last.parent === parent && path.startsWith(inner) &&
      !path.includes("/", inner.length) && !path.includes("\\", inner.length) && path !== inner;
    if (!isBeside) inner = folderOf(path);
    const folder = isBeside ? last!.folder : (parent ? `${pathOf(parent)}/` : "") + inner;
    const isFolder = mode?.[0] === "d" || slashed;
    const name = path.slice(inner.length);
    items.push(
      last = { from: at, to: at, folder, name, isFolder, parent, size, mode, owner, link },
    );
    if (parent) parent.isFolder = true;
    return last;
  };
  lines.forEach((line, at) => {
    let match;
    if (isPath(line)) add(at, line, heading);
    else if ((match = LONG.exec(line))) add(at, match[4], heading, match[3], match[1], match[2]);
    else if ((match = BRANCH.exec(line))) {
      const depth = match[1].length / 4;
      branches[depth] = add(at, match[3], branches[depth - 1], match[2]?.match(SIZE)?.[0]);
    } else if ((match = readSized(line))) {
      add(at, match.path, undefined, match.size);
    } else if (HEADING.test(line) && !lines[at - 1]) {
      heading = add(at, line.slice(0, -1));
      heading.isFolder = true;
      if (TOTAL.test(lines[at + 1] ?? "")) heading.to++;
    }
  });
  // What holds another item is a folder. Its name rules out most, without making their paths.
  const folders = new Set(items.map(({ folder }) => folder));
  const paths = new Set([...folders].map((folder) => folder.slice(0, -1)));
  const names = new Set([...paths].map((path) => path.slice(folderOf(path).length)));
  items.forEach((item) => item.isFolder ||= names.has(item.name) && paths.has(pathOf(item)));
  return items;
}

/** An item's path, with no separator at its end. */
export function pathOf({ folder, name }: Item): string {
  return folder + name;
}
