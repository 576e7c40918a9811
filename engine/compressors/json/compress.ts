import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { minified, parseJson } from "./parse.ts";
import { JsonView } from "./view.ts";

export function compress({ text }: Input, options: CompressorOptions): Part[] | undefined {
  const root = parseJson(text);
  return root && new JsonView(text, options).of(root);
}

export function tighten({ text }: Input): string[] | undefined {
  return parseJson(text) && [minified(text)];
}
