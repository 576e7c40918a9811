import { writeView } from "../../../engine/compressors/gaps.ts";
import { readInput } from "../../../engine/compressors/input.ts";

const FOLDER = new URL("../../../fixtures/outputs/", import.meta.url);

/** The fixtures' names. Each starts with the name of its compressor. */
export const FIXTURES = [...Deno.readDirSync(FOLDER)].map(({ name }) => name.slice(0, -4)).sort();
export const shapeOfFixture = (name) => name.split("-")[0];
export const fixture = (name) => Deno.readTextFileSync(new URL(`${name}.txt`, FOLDER));
export const claims = (compressor, text) => compressor.detects(readInput(text));
export const view = async (compressor, text, options = {}) =>
  writeView(await compressor.compress(readInput(text), options), 1);
export const many = (length, make) => Array.from({ length }, (_, n) => make(n));
