import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { withCuts } from "./cuts.ts";
import { readDocuments } from "./tree.ts";
import { YamlCuts } from "./view.ts";

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  const documents = readDocuments(lines);
  return documents && withCuts(lines, new YamlCuts(lines, options).of(documents));
}
