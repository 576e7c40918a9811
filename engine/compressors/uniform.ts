import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";

/**
 * Lines of no known shape that fill in a few wordings, as verbose flags and traces print. Detection
 * never chooses it: it is tried on request, once every shape has passed.
 */
export const uniform: Compressor = {
  name: "uniform",
  safety: "S4",
  detects: () => false,
  ...onFirstUse(() => import("./uniform/compress.ts")),
};
