import type { Compressor } from "./compressor.ts";
import { grammarOf, languageOf } from "./source/detect.ts";

/** A syntax tree takes some 30 times the memory of its text, and WebAssembly has 2 GB. */
const MAX_CHARS = 16_000_000;
/** Lines that are longer on average are minified, and no range of them is a body. */
const MAX_MEAN_LINE_CHARS = 300;

/** Source code, as an outline: declarations stay, and each body is a gap that gives its lines. */
export const source: Compressor = {
  name: "source",
  safety: "S4",
  quotable: true,
  detects: ({ lines }) => languageOf(lines) !== undefined,
  async compress(input, { query }) {
    const grammar = grammarOf(input.lines);
    const limit = Math.min(MAX_CHARS, input.lines.length * MAX_MEAN_LINE_CHARS);
    if (!grammar || input.text.length > limit) return undefined;
    const { outline } = await import("./source/outline.ts");
    return outline(input, grammar, query);
  },
};
