import type { CompressorOptions } from "../compressor.ts";
import { oddNames } from "../paths/names.ts";
import { type Column, indexesOf, textEntry } from "../records/entry.ts";
import { selectNotable } from "../records/select.ts";
import { type Item, pathOf } from "./read.ts";

/** The files at the top say what a project is, unless there are more than this. */
const MAX_TOP_FILES = 30;
const MAX_LINKS = 20;
/** How many of the largest are shown: more where size is all that a listing gives, as with du. */
const LARGEST = { bySize: 15, otherwise: 3 };

/** The items worth showing, each with the lines that say where it is. */
export function selectItems(
  items: Item[],
  bySize: boolean,
  { query }: CompressorOptions,
): Set<Item> {
  const files = items.filter(({ isFolder }) => !isFolder);
  const folders = items.filter(({ isFolder, size, link }) => isFolder && (size || link));
  const atTop = topmost(items).filter(({ isFolder }) => bySize || !isFolder);
  const kept = new Set([
    ...atTop.length <= MAX_TOP_FILES ? atTop : [],
    ...items.filter(({ link }) => link).slice(0, MAX_LINKS),
    ...bySize ? largest(items, LARGEST.bySize) : largest(files, LARGEST.otherwise),
    ...bySize ? [] : oddNames(files.map(({ name }) => name)).map((row) => files[row]),
    ...notable(files, query),
    ...notable(folders, query),
  ]);
  for (const { parent } of kept) if (parent) kept.add(parent);
  return kept;
}

/** The root, if it is listed, and the items nearest to it. */
function topmost(items: Item[]): Item[] {
  const depths = new Map<string, number>();
  const depthOf = ({ folder }: Item) => depths.getOrInsertComputed(folder, separatorsIn);
  const isRoot = ({ folder, name, isFolder }: Item, row: number) =>
    (folder === "" && name === ".") || (row === 0 && isFolder);
  const top = items.reduce(
    (least, item, row) => isRoot(item, row) ? least : Math.min(least, depthOf(item)),
    Infinity,
  );
  return items.filter((item) => depthOf(item) <= top);
}

function separatorsIn(folder: string): number {
  return folder.split(/[\\/]/).length - 1;
}

function largest(items: Item[], count: number): Item[] {
  const found: { item: Item; bytes: number }[] = [];
  for (const item of items.filter(({ size }) => size)) {
    const bytes = bytesOf(item.size!);
    if (found.length === count && bytes <= found[count - 1].bytes) continue;
    found.push({ item, bytes });
    found.sort((a, b) => b.bytes - a.bytes).splice(count);
  }
  return found.map(({ item }) => item);
}

function bytesOf(size: string): number {
  const unit = 2 ** (10 * ("KMGT".indexOf(size[size.length - 1]) + 1));
  return parseFloat(size.includes(",") ? size.replace(",", ".") : size) * unit;
}

/** The ends, the query's matches, and rare modes and owners. A file named `error` is no error. */
function notable(items: Item[], query?: string): Item[] {
  const blank = textEntry("");
  const entries = items.map((item) => query ? textEntry(pathOf(item)) : blank);
  const long = indexesOf(items, ({ mode }) => mode);
  const columns = (["mode", "owner", "link"] as const).flatMap((name): Column | [] => {
    const rows = name === "link" ? long.filter((row) => items[row].link) : long;
    return rows.length > 0 ? { name, rows, values: rows.map((row) => items[row][name]!) } : [];
  });
  return [...selectNotable(entries, { query }, columns)].map((row) => items[row]);
}
