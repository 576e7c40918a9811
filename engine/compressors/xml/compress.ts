import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { writeView } from "../gaps.ts";
import { parseXml } from "./parse.ts";
import { hiddenIn } from "./select.ts";
import { viewOf } from "./view.ts";

export function compress(input: Input, options: CompressorOptions): Part[] | undefined {
  const root = parseXml(input.text);
  if (!root || root.hasText) return undefined;
  const hidden = hiddenIn(input.text, root, options);
  return options.forAgent && hidden.size === 0 ? undefined : viewOf(input, root, hidden, options);
}

export function tighten(input: Input): string[] | undefined {
  const root = parseXml(input.text);
  if (!root || root.hasText) return undefined;
  return writeView(viewOf(input, root, new Map(), { forAgent: true }), 1).split("\n");
}
