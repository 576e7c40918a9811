import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { without } from "../omissions.ts";
import { terminal } from "../terminal.ts";
import { foldFrames } from "./fold.ts";

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  return without(lines, foldFrames(lines, options), options);
}

export const { tighten } = terminal;
