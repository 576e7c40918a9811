import { counted } from "../gaps.ts";
import { folderOf } from "./read.ts";
import { indexesOf, tally } from "../records/entry.ts";

/** A kind of file is rare if it has this few, or one file in a hundred up to `most`. */
const RARE = { least: 2, share: 0.01, most: 6 };
/** Odd names shown of each sort, so that a view stays short. */
const MAX_ODD = 25;
/** Gaps name folders down to the depth at which there are still this few. */
const MAX_FOLDERS = 80;
/** Even at the top, a gap names no more. */
const MAX_TOP_FOLDERS = 300;
/** More folders than this have their common root stated once. Fewer read better in full. */
const MIN_UNDER_ROOT = 6;
const MAX_KINDS = 3;
/** A gap of fewer files does not say their kinds. */
const MIN_FILES_FOR_KINDS = 12;
/** What merges, editors and crashes leave behind, and what holds secrets. */
const STRAY =
  /(?:\.(?:orig|rej|bak|old|tmp|sw[op]|pem|key|p12|dump|hprof)|~|(?:^|[\\/])(?:\.env[\w.]*|core\.\d+|id_[a-z\d]+))$/;

/** The indexes of the paths that stand out: strays, and files of a rare kind. */
export function oddNames(paths: readonly string[]): number[] {
  const rare = Math.min(RARE.most, Math.max(RARE.least, paths.length * RARE.share));
  const kinds = [...Map.groupBy(paths.keys(), (row) => kindOf(paths[row])).values()];
  return [
    indexesOf(paths, (path) => STRAY.test(path)),
    kinds.filter((rows) => rows.length <= rare).sort((a, b) => a.length - b.length).flat(),
  ].flatMap((rows) => rows.slice(0, MAX_ODD));
}

/** A file's extension, or its name if it has none. */
function kindOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("."), folderOf(path).length));
}

/** `40 files (30 .ts, 9 .md)`. */
export function describeFiles(paths: readonly string[]): string {
  const kinds = paths.length < MIN_FILES_FOR_KINDS ? [] : tally(paths.map(kindOf))
    .slice(0, MAX_KINDS).filter(([, count]) => count > 1);
  if (kinds[0]?.[1] === paths.length) return counted(paths.length, `${kinds[0][0]} file`);
  const facts = kinds.map(([kind, count]) => `${count} ${kind}`).join(", ");
  return counted(paths.length, "file") + (facts && ` (${facts})`);
}

/**
 * Given all the folders of a listing, a function that names some of them: `src/ docs/api/`.
 * Where there are many, a deep one is named by its ancestor.
 */
export function folderNamer(all: Iterable<string>): (folders: string[]) => string {
  const split = new Map([...new Set(all)].map((path) => [path, path.split(/(?<=[\\/])/)]));
  const cutTo = (depth: number) =>
    [...split.values()].map((parts) => parts.slice(0, depth).join(""));
  const widthAt = (depth: number) => new Set(cutTo(depth)).size;
  let depth = 1;
  while (
    widthAt(depth) < split.size && (widthAt(depth) <= 2 || widthAt(depth + 1) <= MAX_FOLDERS)
  ) {
    depth++;
  }
  return (folders) => {
    const names = [...new Set(folders)].map((path) => split.get(path)!.slice(0, depth).join(""));
    const distinct = [...new Set(names)].map((name) => name.replace(/^\.\/(?=.)/, "") || "./");
    const more = distinct.length - MAX_TOP_FOLDERS;
    let root = distinct.length > MIN_UNDER_ROOT ? folderOf(distinct[0]) : "";
    while (root && !distinct.every((name) => name.startsWith(root))) {
      root = root.length > 1 ? folderOf(root) : "";
    }
    const listed = distinct.slice(0, MAX_TOP_FOLDERS).map((name) =>
      name.slice(root.length) || "./"
    );
    return (root && `${root}: `) + listed.join(" ") + (more > 0 ? ` and ${more} more` : "");
  };
}
