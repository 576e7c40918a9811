/**
 * Writes engine/pixel/font.json from a BDF file of the npm package galmuri 2.40.3:
 *
 *   deno run -R -W scripts/make_font.ts galmuri/dist/GalmuriMono9.bdf
 */

interface Glyph {
  character: string;
  advance: number;
  /** Height above the baseline of its top row. */
  top: number;
  left: number;
  /** One byte a row, with the leftmost pixel in the highest bit. */
  rows: number[];
  width: number;
}

const GLYPH =
  /ENCODING (\d+)\n.*\nDWIDTH (\d+) 0\nBBX (\d+) (\d+) (-?\d+) (-?\d+)\nBITMAP\n([^]*?)ENDCHAR/g;
const bdf = Deno.readTextFileSync(Deno.args[0]);
const glyphs = [...bdf.matchAll(GLYPH)].map((match): Glyph => {
  const [code, advance, width, height, left, bottom] = match.slice(1, 7).map(Number);
  const rows = match[7].split("\n").slice(0, height).map((row) => parseInt(row.slice(0, 2), 16));
  return {
    character: String.fromCodePoint(code),
    advance,
    width,
    left,
    top: bottom + height,
    rows,
  };
});

// ASCII sets the cell. Any other glyph is kept only if it fits and looks like none before it.
const ascii = glyphs.filter(({ character }) => /[!-~]/.test(character));
const width = ascii[0].advance;
const top = Math.max(...ascii.map((glyph) => glyph.top));
const height = top - Math.min(...ascii.map((glyph) => glyph.top - glyph.rows.length));
const cells = new Map<string, string>();
for (const glyph of glyphs) {
  const first = top - glyph.top;
  const fits = glyph.advance === width && glyph.left >= 0 && glyph.left + glyph.width <= width &&
    first >= 0 && first + glyph.rows.length <= height;
  if (!fits || /\p{C}|\p{M}/u.test(glyph.character)) continue;
  const cell = new Uint8Array(height);
  cell.set(glyph.rows.map((row) => row >> (glyph.left + 8 - width)), first);
  if (!cells.has(cell.toHex())) cells.set(cell.toHex(), glyph.character);
}

const font = {
  source: `Derived from ${/FAMILY_NAME "(.*)"/.exec(bdf)![1]} by Lee Minseo. See OFL.txt.`,
  width,
  height,
  characters: [...cells.values()].join(""),
  cells: Uint8Array.fromHex([...cells.keys()].join("")).toBase64(),
};
Deno.writeTextFileSync(
  new URL("../engine/pixel/font.json", import.meta.url),
  `${JSON.stringify(font, null, 2)}\n`,
);
