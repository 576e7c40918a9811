import type { Compressor } from "./compressor.ts";

/** What a shape's `compress.ts` exports. */
type Writer = Pick<Compressor, "compress" | "tighten">;

/**
 * A compressor's `compress` and `tighten`, loaded when one is first called. A short command tries
 * every detector, and writes one view at most. List the module in `engine/preload.ts`.
 */
export function onFirstUse(load: () => Promise<Writer>): Writer {
  return {
    compress: async (input, options) => (await load()).compress(input, options),
    tighten: async (input) => (await load()).tighten?.(input),
  };
}
