import { crc32 } from "node:zlib";
import { encode } from "imagescript/png/src/png.mjs";
import font from "./font.json" with { type: "json" };
import { FORMATS } from "./formats.ts";
import { CELL, MARGIN, type Page } from "./layout.ts";

const CELLS = Uint8Array.fromBase64(font.cells);
const OFFSETS = new Map([...font.characters].map((character, i) => [character, i * font.height]));
/** Where a PNG's header chunk has its fields. */
const HEADER = { name: 12, width: 16, height: 20, depth: 24, colour: 25, checksum: 29 };

/** A page as a black-on-white PNG with one bit per pixel. The same page gives the same bytes. */
export function toPng({ rows, width, height }: Page): Uint8Array {
  const stride = Math.ceil(width / 8);
  const bits = new Uint8Array(stride * height).fill(0xff);
  for (const [row, text] of rows.entries()) {
    for (let column = 0; column < text.length; column++) {
      if (text[column] === " ") continue;
      const glyph = OFFSETS.get(text[column])!, x = MARGIN + column * CELL.width;
      let at = (MARGIN + row * CELL.height) * stride + (x >> 3);
      for (let y = 0; y < font.height; y++, at += stride) {
        const ink = CELLS[glyph + y] << (16 - font.width - (x & 7));
        bits[at] &= ~(ink >> 8);
        bits[at + 1] &= ~ink;
      }
    }
  }
  // The encoder takes each byte for a pixel, so it is given the width in bytes and then corrected.
  const png: Uint8Array = encode(bits, {
    text: undefined,
    width: stride,
    height,
    channels: 1,
    depth: 1,
    level: 6,
  });
  const header = new DataView(png.buffer, png.byteOffset);
  header.setUint32(HEADER.width, width);
  header.setUint32(HEADER.checksum, crc32(png.subarray(HEADER.name, HEADER.checksum)));
  return png;
}

/** Whether a file is a PNG as {@linkcode toPng} writes it: one bit of grey, in a page's size. */
export function isPage(file: Uint8Array): boolean {
  const name = String.fromCharCode(...file.subarray(HEADER.name, HEADER.width));
  if (name !== "IHDR" || file[HEADER.depth] !== 1 || file[HEADER.colour] !== 0) return false;
  const header = new DataView(file.buffer, file.byteOffset);
  const [width, height] = [header.getUint32(HEADER.width), header.getUint32(HEADER.height)];
  return Object.values(FORMATS).some(({ patch, maxWidth, maxHeight }) =>
    width % patch === 0 && height % patch === 0 && width <= maxWidth && height <= maxHeight
  );
}
