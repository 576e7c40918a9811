import type { Compressor, Input } from "./compressor.ts";
import { terminal } from "./terminal.ts";

/** Every compressor, in the order of detection: the stricter a shape, the earlier it stands. */
export const COMPRESSORS: readonly Compressor[] = [
  terminal,
];

/** The first compressor whose shape the input has. */
export function detect(input: Input): Compressor | undefined {
  return COMPRESSORS.find((compressor) => compressor.detects(input));
}
