import { writeView } from "../../../engine/compressors/gaps.ts";
import { readInput } from "../../../engine/compressors/input.ts";

export const fixture = (name) =>
  Deno.readTextFileSync(new URL(`../../../fixtures/outputs/${name}.txt`, import.meta.url));
export const claims = (compressor, text) => compressor.detects(readInput(text));
export const view = (compressor, text, options = {}) =>
  writeView(compressor.compress(readInput(text), options), 1);
export const many = (length, make) => Array.from({ length }, (_, n) => make(n));
