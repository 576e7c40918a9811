import { handleOf } from "./ccr/handle.ts";
import { hasMarker, marked } from "./ccr/marker.ts";
import type { Compressor, CompressorOptions } from "./compressors/compressor.ts";
import { COMPRESSORS } from "./compressors/registry.ts";
import type { Draft } from "./draft.ts";
import { isBinary } from "./results/classify.ts";
import { shapeText } from "./shape.ts";

/** The view of a text that has no call, so that anything may be elided. */
export async function draftText(
  original: string,
  options: CompressorOptions & { compressor?: Compressor },
  compressors = COMPRESSORS,
): Promise<Draft> {
  if (isBinary(original)) return "binary";
  if (hasMarker(original)) return "already-a-view";
  const shaped = await shapeText(original, options, compressors);
  if (!shaped) return "no-saving";
  const handle = handleOf(original);
  return { ...shaped, text: `${marked(shaped.text, handle)}\n`, handle, saved: 0 };
}

/** The one place where a compressor's fault becomes a pass-through. */
export async function guarded(draft: () => Draft | Promise<Draft>): Promise<Draft> {
  try {
    return await draft();
  } catch {
    return "compressor-failed";
  }
}
