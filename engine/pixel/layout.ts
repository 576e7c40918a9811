import font from "./font.json" with { type: "json" };
import type { PixelFormat } from "./formats.ts";

/** Rows of text, and the size in pixels of the image that shows them. */
export interface Page {
  rows: string[];
  width: number;
  height: number;
}

/** One character's space. The row of pixels below the glyph keeps lines from touching. */
export const CELL = { width: font.width, height: font.height + 1 };
/** Blank pixels at each edge. */
export const MARGIN = 2;
/** Starts a row that continues the one above. */
export const CONTINUES = "»";
const GUTTER = " ¦ ";
/** Narrower columns would break most lines. */
const MIN_COLUMN = 36;
/** A reader pays for each broken line, so a layout with fewer may cost this much more per break. */
const TOKENS_PER_BREAK = 1;
/** A longer word is broken where the row ends. */
const MAX_WORD = 14;
const GLYPHS = new Set(font.characters);

/** The cheapest pages for these lines, or `undefined` if the font lacks one of their characters. */
export function layOut(lines: readonly string[], format: PixelFormat): Page[] | undefined {
  const plain = lines.map((line) => line.replaceAll("\t", "  ").trimEnd());
  for (const character of new Set(plain.join(""))) if (!GLYPHS.has(character)) return undefined;
  const across = Math.floor((format.maxWidth - 2 * MARGIN) / CELL.width);
  const lengths = plain.map(({ length }) => length).sort((a, b) => a - b);
  let best: { pages: Page[]; cost: number } | undefined;
  for (const share of [1, 0.95, 0.8, 0.5]) {
    const length = lengths[Math.floor(share * (lengths.length - 1))];
    // A line that must break does so into equal parts.
    const even = length <= across
      ? length
      : Math.ceil(length / Math.ceil(length / (across - 1))) + MAX_WORD / 2;
    const width = Math.min(across, Math.max(MIN_COLUMN, even));
    const rows = plain.flatMap((line) => wrapped(line, width));
    const pages = paged(
      rows,
      width,
      Math.floor((across + GUTTER.length) / (width + GUTTER.length)),
      format,
    );
    const cost = priceOf(pages, format) + (rows.length - plain.length) * TOKENS_PER_BREAK;
    if (!best || cost < best.cost) best = { pages, cost };
  }
  return best!.pages;
}

/** What the provider bills for these pages. */
export function priceOf(pages: readonly Page[], format: PixelFormat): number {
  return pages.reduce((sum, { width, height }) => sum + format.tokens(width, height), 0);
}

/** Breaks before a space where one is near, so that words and numbers stay whole. */
function wrapped(line: string, width: number): string[] {
  const rows: string[] = [];
  for (let start = 0, mark = "";; mark = CONTINUES) {
    // One character more than fits, and never the whole rest, which each row would copy.
    const row = mark + line.slice(start, start + width + 1 - mark.length);
    if (row.length <= width) return [...rows, row];
    const word = row.replace(/ +[^ ]*$/, "").length;
    const end = word > width - MAX_WORD && word <= width ? word : width;
    rows.push(row.slice(0, end));
    start += end - mark.length;
  }
}

/** Fills each page column by column, with columns of equal height. */
function paged(rows: string[], width: number, columns: number, format: PixelFormat): Page[] {
  const perPage = columns * Math.floor((format.maxHeight - 2 * MARGIN) / CELL.height);
  const size = (pixels: number): number =>
    Math.ceil((pixels + 2 * MARGIN) / format.patch) * format.patch;
  const pages: Page[] = [];
  for (let start = 0; start < rows.length; start += perPage) {
    const own = rows.slice(start, start + perPage);
    const down = Math.ceil(own.length / columns);
    const joined = own.slice(0, down).map((_, y) =>
      Array.from({ length: columns }, (_, x) => (own[x * down + y] ?? "").padEnd(width)).join(
        GUTTER,
      )
    );
    pages.push({
      rows: joined,
      width: size(joined[0].length * CELL.width),
      height: size(down * CELL.height),
    });
  }
  return pages;
}
