import { candidatesFor } from "./candidates.ts";
import { hasMarker } from "./ccr/marker.ts";
import type { Compressor, CompressorOptions } from "./compressors/compressor.ts";
import { writeView } from "./compressors/gaps.ts";
import { readInput } from "./compressors/input.ts";
import { isLogged, LOGGED } from "./compressors/logged.ts";
import type { Reason } from "./draft.ts";
import { pays } from "./margins.ts";
import { mayRun } from "./safety.ts";
import { isBinary } from "./text.ts";

/** A view and the name of its compressor, or why there is none. */
export type TextDraft = { text: string; type: string } | Reason;

/** The compressor that is tried, on request only, on text that has no known shape. */
const SHAPELESS = "uniform";

/** Loads every built-in compressor. */
export async function builtIn(): Promise<readonly Compressor[]> {
  return (await import("./compressors/registry.ts")).COMPRESSORS;
}

/** The view of a text that has no call, so that anything may be elided. It has no marker yet. */
export async function draftText(
  original: string,
  { compressor, ...options }: CompressorOptions & { compressor?: Compressor },
  own?: readonly Compressor[],
): Promise<TextDraft> {
  if (isBinary(original)) return "binary";
  if (hasMarker(original)) return "already-a-view";
  const input = readInput(original);
  const candidates = compressor
    ? [compressor].filter(({ safety }) => mayRun(safety))
    : candidatesFor(input, own ?? (isLogged(input.lines) ? LOGGED : await builtIn()), SHAPELESS);
  for (const each of candidates) {
    const parts = await each.compress(input, options) ?? await each.tighten?.(input);
    const view = parts && writeView(parts, 1);
    if (view && pays(view, original, "explicit")) return { text: view, type: each.name };
  }
  return "no-saving";
}

/** The one place where a compressor's fault becomes a pass-through. */
export async function guarded<Draft>(
  draft: () => Promise<Draft>,
): Promise<Draft | "compressor-failed"> {
  try {
    return await draft();
  } catch {
    return "compressor-failed";
  }
}
