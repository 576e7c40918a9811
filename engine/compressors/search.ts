import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { mostly, SAMPLE_LINES } from "./lines.ts";
import { type Found, readFound } from "./search/read.ts";

/** Headings and a few messages stand among the hits. */
const MIN_HIT_SHARE = 0.8;
/** A quick first test: a hit starts with its path or number, and a heading is one word. */
const HIT_OR_HEADING = /^[^\s:-]*(?:[:-]|$)/;
/** A compiler puts a column or a severity where a search puts the file's text. */
const DIAGNOSTIC = /^\d+:? [^ ]|^ (?:fatal error|error|warning|note|[A-Z]{1,4}\d{2,4})\b/;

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
  ...onFirstUse(() => import("./search/compress.ts")),
};

/** A file read with line numbers has them all, one after another. */
function isNumberedFile(found: Found[]): boolean {
  return found.every(({ path, isMatch, number }, index) =>
    !path && isMatch && Number(number) === Number(found[0].number) + index
  );
}
