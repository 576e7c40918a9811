import type { Compressor } from "./compressor.ts";
import { counted, note, withGaps } from "./gaps.ts";
import { mostly, SAMPLE_LINES } from "./lines.ts";
import { groupUnderPaths } from "./paths.ts";
import { folderNamer } from "./paths/names.ts";
import { folderOf } from "./paths/read.ts";
import { type Found, readFound } from "./search/read.ts";
import { selectFound } from "./search/select.ts";
import { clipped } from "./signals.ts";

/** Headings and a few messages stand among the hits. */
const MIN_HIT_SHARE = 0.8;
/** A quick first test: a hit starts with its path or number, and a heading is one word. */
const HIT_OR_HEADING = /^[^\s:-]*(?:[:-]|$)/;
/** A compiler puts a column or a severity where a search puts the file's text. */
const DIAGNOSTIC = /^\d+:? [^ ]|^ (?:fatal error|error|warning|note|[A-Z]{1,4}\d{2,4})\b/;
/** Up to this many matches, a gap gives the line number of each. Past it, only counts. */
const MAX_NUMBERED = 400;
/** Up to this many files, a gap names each. Past it, only folders. */
const MAX_NAMED = 400;
/** A longer line is minified or data. */
const MAX_LINE_CHARS = 500;

/** The output of grep and its kin: matches, with or without paths, numbers and context. */
export const search: Compressor = {
  name: "search",
  safety: "S4",
  quotable: true,
  detects({ lines }) {
    if (!mostly(lines, MIN_HIT_SHARE, (line) => HIT_OR_HEADING.test(line))) return false;
    const found = readFound(lines.slice(0, SAMPLE_LINES));
    const hits = found.filter(({ text }) => !DIAGNOSTIC.test(text));
    const at = new Set(hits.map(({ from }) => from));
    for (const { heading } of hits) if (heading !== undefined) at.add(heading);
    return mostly(lines, MIN_HIT_SHARE, (_, index) => at.has(index)) && !isNumberedFile(found);
  },
  compress({ lines }, options) {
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
  },
  tighten: ({ lines }) => groupUnderPaths(lines),
};

/** A file read with line numbers has them all, one after another. */
function isNumberedFile(found: Found[]): boolean {
  return found.every(({ path, isMatch, number }, index) =>
    !path && isMatch && Number(number) === Number(found[0].number) + index
  );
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
