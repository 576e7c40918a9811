import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { counted, note, withGaps } from "../gaps.ts";
import { groupUnderPaths } from "../paths.ts";
import { folderNamer } from "../paths/names.ts";
import { folderOf } from "../paths/read.ts";
import { clipped } from "../signals.ts";
import { type Found, readFound } from "./read.ts";
import { selectFound } from "./select.ts";

/** Up to this many matches, a gap gives the line number of each. Past it, only counts. */
const MAX_NUMBERED = 400;
/** Up to this many files, a gap names each. Past it, only folders. */
const MAX_NAMED = 400;
/** A longer line is minified or data. */
const MAX_LINE_CHARS = 500;

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  const found = readFound(lines);
  // `show` names the files, so headings and separators go. A gap may then span them.
  const bare = lines.map((line) => line === "--" ? "" : line);
  for (const { heading } of found) if (heading !== undefined) bare[heading] = "";
  const kept = selectFound(found, options);
  const fits = ({ text }: Found) => text.length <= MAX_LINE_CHARS;
  if (kept.size === found.length && found.every(fits)) return groupUnderPaths(lines);
  let last: Found | undefined;
  return withGaps(bare, found, kept, {
    describe: describer(found),
    show(hit) {
      const heading = hit.path && hit.path !== last?.path ? [`${hit.path}:`] : [];
      last = hit;
      return [...heading, lineOf(hit)];
    },
  }).filter((part) => part !== "");
}

export function tighten({ lines }: Input): string[] | undefined {
  return groupUnderPaths(lines);
}

function lineOf({ number, isMatch, text }: Found): string {
  const cut = text.length - MAX_LINE_CHARS;
  const rest = cut > 0 ? ` ${note(counted(cut, "more character"))}` : "";
  return `${number}${isMatch ? ":" : "-"}${clipped(text, MAX_LINE_CHARS)}${rest}`;
}

/** How gaps say where their matches are: `matches in src/: a.ts:6,78 b.ts:12`. */
function describer(all: Found[]): (run: Found[]) => string {
  const everyMatch = all.filter(({ isMatch }) => isMatch);
  const numbered = everyMatch.length <= MAX_NUMBERED && everyMatch.every(({ number }) => number);
  const paths = [...new Set(everyMatch.map(({ path }) => path))];
  const nameFolders = paths.length > MAX_NAMED && folderNamer(paths.map(folderOf));
  return (run) => {
    const matches = run.filter(({ isMatch }) => isMatch);
    if (matches.length === 0) return "context";
    if (matches[0].path === "") {
      const where = numbered ? `: ${matches.map(({ number }) => number)}` : "";
      return `matches ×${matches.length}${where}`;
    }
    if (nameFolders) {
      const files = [...new Set(matches.map(({ path }) => path))];
      const folders = nameFolders(files.map(folderOf));
      return `matches ×${matches.length} in ${counted(files.length, "file")} in ${folders}`;
    }
    let folder = "";
    const places = [...Map.groupBy(matches, ({ path }) => path)]
      .map(([path, hits]) => {
        const own = folderOf(path);
        const lead = own === folder ? "" : `${(folder = own) || "./"}: `;
        const where = numbered ? `:${hits.map(({ number }) => number)}` : ` ×${hits.length}`;
        return lead + path.slice(own.length) + where;
      });
    return `matches in ${places.join(" ")}`;
  };
}
