import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { withGaps } from "../gaps.ts";
import { isBySize } from "../listing.ts";
import { groupUnderPaths } from "../paths.ts";
import { describeFiles, folderNamer } from "../paths/names.ts";
import { isPath } from "../paths/read.ts";
import { indexesOf } from "../records/entry.ts";
import { HEADING, type Item, pathOf, readItems } from "./read.ts";
import { selectItems } from "./select.ts";

/** A listing that fits on a screen is read whole. */
const MIN_ITEMS = 50;

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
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
      const placed = run.every(({ isFolder, parent }) => !isFolder && parent && chosen.has(parent));
      return placed ? what : `${what} in ${name(run.map(placeOf))}`;
    },
  });
}

export function tighten({ lines }: Input): string[] | undefined {
  return HEADING.test(lines[0]) ? namesAfterHeadings(lines) : groupUnderPaths(lines);
}

/** `ls -R` with each folder on one line. A folder with a space in any name stays as it is. */
function namesAfterHeadings(lines: readonly string[]): string[] {
  return lines.join("\n").split("\n\n").flatMap((block) => {
    const [heading, ...names] = block.split("\n");
    const joins = HEADING.test(heading) && names.every(isPath);
    return joins ? [block.replaceAll("\n", " ")] : [heading, ...names, ""];
  });
}
