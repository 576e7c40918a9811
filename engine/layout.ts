import { withBlocks } from "./compressors/json/blocks.ts";
import { groupUnderPaths } from "./compressors/paths.ts";
import { mergeEqualHits } from "./compressors/paths/merge.ts";
import type { Kind } from "./results/classify.ts";

/** What is known about a body that is to be laid out. */
export interface LayoutRules {
  kind: Kind;
  /** A compressor has already rewritten it. */
  isShaped: boolean;
  /** Its shape is one that agents quote. */
  isQuotable: boolean;
  /** Its hits have line numbers. */
  isNumbered: boolean;
  canRetrieve: boolean;
}

/** The header in which git gives a file's path three or four times. */
const DIFF_HEADER =
  /^diff --git a\/(\S+) b\/\1\n((?:(?:new file|index) .*\n){0,2})(?:--- a\/\1\n|(--- \/dev\/null\n))\+\+\+ b\/\1\n/gm;

/**
 * A body's lines, with what many of them repeat stated once. A file's own text stays exact.
 * `isRespelled` says that escapes were undone, so that the exact text needs the handle. `mayFactor` says
 * that no line will be quoted, so that a start or a folder may be taken out of them.
 */
export function layOut(
  body: string,
  { kind, isShaped, isQuotable, isNumbered, canRetrieve }: LayoutRules,
): { lines: string[]; isRespelled?: boolean; mayFactor?: boolean } {
  const lines = (kind === "search" ? body.replace(DIFF_HEADER, "diff --git $1\n$2$3") : body).split(
    "\n",
  );
  if (kind === "read" || kind === "file" || (kind === "log" && !isShaped)) return { lines };
  const grouped = isShaped ? lines : groupUnderPaths(lines);
  if (kind === "search") return { lines: isNumbered ? mergeEqualHits(grouped) : grouped };
  // Putting lines together again is work, so a model that cannot retrieve is spared it.
  if (!canRetrieve || isQuotable) return { lines: grouped };
  const opened = withBlocks(grouped);
  return {
    lines: opened,
    isRespelled: opened.length > grouped.length,
    mayFactor: kind !== "message",
  };
}
