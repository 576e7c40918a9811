import type { Compressor, Input } from "./compressors/compressor.ts";
import { mayRun } from "./safety.ts";

/** The compressor that is tried when the one for the text's shape declines. */
export const FALLBACK = "terminal";

/** The compressor for the input's shape, or else the one named `otherwise`, then the fallback. */
export function candidatesFor(
  input: Input,
  compressors: readonly Compressor[],
  otherwise?: string,
): Compressor[] {
  const runnable = compressors.filter(({ safety }) => mayRun(safety));
  const named = (wanted?: string) => runnable.find(({ name }) => name === wanted);
  const detected = runnable.find((each) => each.detects(input)) ?? named(otherwise);
  return [...new Set([detected, named(FALLBACK)])].filter((each) => each !== undefined);
}
