import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { note } from "../gaps.ts";
import * as json from "../json/compress.ts";
import { parseJson } from "../json/parse.ts";
import { queryWords } from "../signals.ts";
import { ToolsView } from "./view.ts";

export function compress(input: Input, options: CompressorOptions): Part[] | undefined {
  const root = parseJson(input.text);
  if (!root) return undefined;
  const view = new ToolsView(input.text, queryWords(options.query));
  const lines = view.of(root).trimStart().split("\n");
  if (view.tools === 0) return json.compress(input, options);
  // An agent that lists tools is there to read about them.
  if (options.forAgent) return undefined;
  return view.leftOut.size ? [...lines, note(`left out: ${[...view.leftOut].join(", ")}`)] : lines;
}

export const { tighten } = json;
