import type { Compressor } from "./compressor.ts";
import { withGaps } from "./gaps.ts";
import { mostly } from "./lines.ts";
import {
  BRANCH,
  HEADING,
  type Item,
  LONG,
  pathOf,
  readItems,
  readSized,
  TOTAL,
} from "./listing/read.ts";
import { selectItems } from "./listing/select.ts";
import { groupUnderPaths } from "./paths.ts";
import { describeFiles, folderNamer } from "./paths/names.ts";
import { isPath } from "./paths/read.ts";
import { indexesOf } from "./records/entry.ts";

/** A few messages, such as `Permission denied`, may stand among the items. */
const MIN_SHARE = 0.85;
/** A listing that fits on a screen is read whole. */
const MIN_ITEMS = 50;
/** Most names in a listing have a folder or an extension. Words in a column do not. */
const MIN_FILE_SHARE = 0.5;
const FILE_LIKE = /[A-Za-z_.][\\/]|[\\/][A-Za-z_.]|\.[A-Za-z]\w{0,9}$/;

/** Lists of files: find, ls, ls -l, ls -R, tree, du and grep -c. */
export const listing: Compressor = {
  name: "listing",
  safety: "S4",
  quotable: true,
  detects: ({ lines }) =>
    mostly(lines, MIN_SHARE, (line) => LONG.test(line) || TOTAL.test(line) || HEADING.test(line)) &&
      mostly(lines, MIN_FILE_SHARE, (line) => LONG.test(line)) ||
    mostly(lines, MIN_SHARE, (line) => BRANCH.test(line) && !/@\^?\d| v\d/.test(line)) ||
    isBySize(lines) ||
    mostly(lines, MIN_SHARE, (line) => isPath(line) || HEADING.test(line)) &&
      (lines[0] === ".:" ||
        mostly(lines, MIN_FILE_SHARE, (line) => isPath(line) && FILE_LIKE.test(line))),
  compress({ lines }, options) {
    const items = readItems(lines);
    if (options.forAgent || items.length < MIN_ITEMS) return undefined;
    const bySize = isBySize(lines);
    const chosen = selectItems(items, bySize, options);
    const kept = new Set(indexesOf(items, (item) => chosen.has(item)));
    const placeOf = (item: Item) => item.isFolder ? `${pathOf(item)}/` : item.folder;
    const name = folderNamer(items.map(placeOf));
    return withGaps(lines, items, kept, {
      describe(run) {
        const files = run.filter(({ isFolder }) => !isFolder).map(({ name }) => name);
        const what = bySize
          ? `${run.length} smaller`
          : files.length
          ? describeFiles(files)
          : "folders";
        // Under a heading or a branch that is shown, the folder goes without saying.
        const placed = run.every(({ isFolder, parent }) =>
          !isFolder && parent && chosen.has(parent)
        );
        return placed ? what : `${what} in ${name(run.map(placeOf))}`;
      },
    });
  },
  tighten: ({ lines }) =>
    HEADING.test(lines[0]) ? namesAfterHeadings(lines) : groupUnderPaths(lines),
};

function isBySize(lines: readonly string[]): boolean {
  const pathIn = (line: string) => readSized(line)?.path ?? "";
  return mostly(lines, MIN_SHARE, (line) => /^[^\t]+$/.test(pathIn(line))) &&
    mostly(lines, MIN_SHARE, (line) => isPath(pathIn(line)) && FILE_LIKE.test(pathIn(line)));
}

/** `ls -R` with each folder on one line. A folder with a space in any name stays as it is. */
function namesAfterHeadings(lines: readonly string[]): string[] {
  return lines.join("\n").split("\n\n").flatMap((block) => {
    const [heading, ...names] = block.split("\n");
    const joins = HEADING.test(heading) && names.every(isPath);
    return joins ? [block.replaceAll("\n", " ")] : [heading, ...names, ""];
  });
}
