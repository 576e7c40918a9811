import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { mostly } from "./lines.ts";
import { BRANCH, HEADING, LONG, readSized, TOTAL } from "./listing/read.ts";
import { isPath } from "./paths/read.ts";

/** A few messages, such as `Permission denied`, may stand among the items. */
const MIN_SHARE = 0.85;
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
  ...onFirstUse(() => import("./listing/compress.ts")),
};

/** Whether the lines give each path after its size or count. */
export function isBySize(lines: readonly string[]): boolean {
  const pathIn = (line: string) => readSized(line)?.path ?? "";
  return mostly(lines, MIN_SHARE, (line) => /^[^\t]+$/.test(pathIn(line))) &&
    mostly(lines, MIN_SHARE, (line) => isPath(pathIn(line)) && FILE_LIKE.test(pathIn(line)));
}
