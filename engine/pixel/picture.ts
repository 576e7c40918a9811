import { counted, note } from "../compressors/gaps.ts";
import { readInput } from "../compressors/input.ts";
import { troubleIn } from "../compressors/signals.ts";
import { estimateTokens } from "../tokens.ts";
import { type FormatName, FORMATS } from "./formats.ts";
import { CONTINUES, layOut, priceOf } from "./layout.ts";
import { toPng } from "./png.ts";

/** A text as images. */
export interface Picture {
  /** PNG files, in base64. */
  pages: string[];
  /** What goes beside them as text. */
  caption: string;
  /** What the provider bills for the pages. */
  tokens: number;
}

/** Hashes, UUIDs and long numbers: with no word to guess from, one misread character spoils them. */
const ID = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]{0,63}\d)[\da-f]{7,64})\b/gi;
/** The share of the text's tokens that its ids may take again. */
const ID_SHARE = 0.1;

/** The pages for a text, unless the font lacks a glyph or they would be more than `maxPages`. */
export function pictureOf(
  text: string,
  name: FormatName,
  maxPages = Infinity,
): Picture | undefined {
  const format = FORMATS[name];
  const { lines } = readInput(text);
  const pages = lines.length ? layOut(lines, format) : undefined;
  if (!pages || pages.length > maxPages) return undefined;
  const rows = pages.flatMap(({ rows }) => rows);
  const legend = [
    `shown in ${counted(pages.length, "image")}`,
    rows[0].includes("¦") && "read each column down",
    rows.some((row) => row.includes(CONTINUES)) && `${CONTINUES} continues a line`,
    "retrieve any text that must be exact",
  ];
  return {
    pages: pages.map((page) => toPng(page).toBase64()),
    caption: note(legend.filter(Boolean).join("; ")) +
      idsIn(lines, estimateTokens(text) * ID_SHARE),
    tokens: priceOf(pages, format),
  };
}

/** The ids that matter most, as text: those on error lines, then those that recur, then the rest. */
function idsIn(lines: readonly string[], budget: number): string {
  const weights = new Map<string, number>();
  for (const line of lines) {
    const ids = line.match(ID) ?? [];
    const weight = ids.length && troubleIn(line) ? lines.length : 1;
    for (const id of ids) weights.set(id, (weights.get(id) ?? 0) + weight);
  }
  const listed = [...weights].sort(([, a], [, b]) => b - a).map(([id]) => id)
    .filter((id) => (budget -= estimateTokens(id) + 1) >= 0);
  if (!listed.length) return "";
  const which = listed.length < weights.size ? `${listed.length} of ${weights.size} ids` : "ids";
  return `\n${note(`${which}, exactly: ${listed.join(" ")}`)}`;
}
