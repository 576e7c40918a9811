import type { CompressorOptions } from "../compressor.ts";
import { oddNames } from "../paths/names.ts";
import { selectNotable } from "../records/select.ts";
import type { Item } from "./read.ts";

/** The files at the top say what a project is, unless there are more than this. */
const MAX_TOP_FILES = 30;
const MAX_LINKS = 20;
const NONE: ReadonlyMap<string, string> = new Map();
/** How many of the largest are shown: more where size is all that a listing gives, as with du. */
const LARGEST = { bySize: 15, otherwise: 3 };

/** The items worth showing, each with the lines that say where it is. */
export function selectItems(
  items: Item[],
  bySize: boolean,
  { query }: CompressorOptions,
): Set<Item> {
  const files = items.filter(({ isFolder }) => !isFolder);
  const folders = items.filter(({ isFolder, fields }) => isFolder && fields.size > 0);
  const depths = items.map(depthOf);
  const top = depths.reduce(
    (least, depth, row) =>
      /^\.?$/.test(items[row].path) || (items[row].isFolder && !items[row].parent && row === 0)
        ? least
        : Math.min(least, depth),
    Infinity,
  );
  const atTop = items.filter(({ isFolder }, row) => depths[row] <= top && (bySize || !isFolder));
  const sized = (bySize ? items : files).filter(({ fields }) => fields.has("size"))
    .map((item) => ({ item, bytes: bytesOf(item) })).sort((a, b) => b.bytes - a.bytes);
  const kept = new Set([
    ...atTop.length <= MAX_TOP_FILES ? atTop : [],
    ...items.filter(({ fields }) => fields.has("link")).slice(0, MAX_LINKS),
    ...sized.slice(0, bySize ? LARGEST.bySize : LARGEST.otherwise).map(({ item }) => item),
    ...bySize ? [] : oddNames(files.map(({ path }) => path)).map((row) => files[row]),
    ...notable(files, query),
    ...notable(folders, query),
  ]);
  for (const { parent } of kept) if (parent) kept.add(parent);
  return kept;
}

/** The ends, the query's matches, and rare modes and owners. A file named `error` is no error. */
function notable(items: Item[], query?: string): Item[] {
  const entries = items.map(({ path, fields }) => ({
    text: query ? path : "",
    fields: fields.has("mode") ? new Map([...fields].filter(([name]) => name !== "size")) : NONE,
  }));
  return [...selectNotable(entries, { query })].map((row) => items[row]);
}

function depthOf({ path }: Item): number {
  let depth = 0;
  for (let at = 0; at < path.length; at++) if (path[at] === "/" || path[at] === "\\") depth++;
  return depth;
}

function bytesOf({ fields }: Item): number {
  const size = fields.get("size")!;
  return parseFloat(size.replace(",", ".")) * 1024 ** ("KMGT".indexOf(size.at(-1)!) + 1);
}
