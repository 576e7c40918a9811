import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { mostly } from "./lines.ts";

export const LONG_START =
  /^(?:On branch |HEAD detached |Not currently on any branch|(?:interactive )?rebase in progress)/;
export const SHORT_CHANGE = /^((?:[MTADRCU][ MTADU]| [MTADRC]|\?\?|!!) )(\S.*)/;
const MIN_SHORT_SHARE = 0.9;
/** A diff that follows a status starts within this many lines, and makes it another shape. */
const MAX_LINES_READ = 500;

/** `git status`, long or short. The branch, its state and every conflict stay as they are. */
export const status: Compressor = {
  name: "status",
  safety: "S4",
  detects: ({ lines }) =>
    LONG_START.test(lines[0] ?? "")
      ? lines.slice(0, MAX_LINES_READ).every((line) => !line.startsWith("diff --git "))
      : mostly(
        lines,
        MIN_SHORT_SHARE,
        (line) => /^\S+(?: -> \S+)?$|^"/.test(SHORT_CHANGE.exec(line)?.[2] ?? ""),
      ),
  ...onFirstUse(() => import("./status/compress.ts")),
};
