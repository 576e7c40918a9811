import { type Handle, handleOf } from "./ccr/handle.ts";
import { hasMarker, markerFor } from "./ccr/marker.ts";
import type { StoredView } from "./ccr/store.ts";
import type { Compressor, CompressorOptions, Input } from "./compressors/compressor.ts";
import { writeView } from "./compressors/gaps.ts";
import { readInput } from "./compressors/input.ts";
import { COMPRESSORS } from "./compressors/registry.ts";
import { toon } from "./compressors/toon.ts";
import type { Result } from "./results/call.ts";
import { classify, isBinary, type LeaveReason } from "./results/classify.ts";
import { mayRun } from "./safety.ts";
import { estimateTokens } from "./tokens.ts";

/** Why a result goes on as it is. */
export type Reason =
  | LeaveReason
  | "small"
  | "protected"
  | "no-retrieve-tool"
  | "unknown-shape"
  | "no-saving"
  | "compressor-failed"
  | "overran"
  | "store-full"
  | "store-failed"
  | "met-late";

/** A view that has not been stored yet, or why there is none. */
export type Draft = StoredView | Reason;

/** What decides how far an agent's results may be changed, besides their calls. */
export interface Rules {
  /** Whether the model can get an original back. */
  canRetrieve: boolean;
  /** Tool names and commands whose results are left alone. */
  exclude: readonly RegExp[];
  /** Whether small uniform JSON may be shown as TOON. */
  toon: boolean;
}

/** Below this, one retrieval would undo the saving. */
const MIN_ELIDED_TOKENS = 500;
/** Below this, no layout saves enough to be sure of. */
const MIN_CHARACTERS = 80;
/** In a longer table, a model would have to look far up for the name of a column. */
const MAX_TOON_TOKENS = 4000;
/** Margins that cover the estimate's error. Leaving things out must also pay for its risk. */
const MARGINS = {
  tighten: { share: 0.03, tokens: 8 },
  explicit: { share: 0.08, tokens: 16 },
  elide: { share: 0.2, tokens: 200 },
};
/** The shapes that a file named as a log may be elided as. */
const LOG_SHAPES = ["log", "ndjson"];
/** The compressor that is tried when the one for the text's shape declines. */
const FALLBACK = "terminal";

/** The view of a call's result. The gateway, hooks and replay all decide here. */
export async function draftResult(
  result: Result,
  { canRetrieve, exclude, toon: mayUseToon }: Rules,
  compressors = COMPRESSORS,
): Promise<Draft> {
  if (result.text.length < MIN_CHARACTERS) return "small";
  const classified = classify(result, exclude);
  if (classified.allowance === "leave") return classified.reason;
  const { allowance, kind, head, body, tail } = classified;
  const isFile = kind === "file" || kind === "log";
  // An edit must match these bytes, and compressors see text without them.
  // deno-lint-ignore no-control-regex
  if (kind === "file" && /[\r\x1b\b\ufeff]/.test(body)) return "protected";
  const input = readInput(body);
  const tokens = estimateTokens(result.text);
  const handle = handleOf(result.text);
  const barred: Reason | undefined = allowance !== "elide"
    ? "protected"
    : tokens < MIN_ELIDED_TOKENS
    ? "small"
    : canRetrieve
    ? undefined
    : "no-retrieve-tool";
  const finish = (type: string, shortened: string, lossy: boolean): StoredView | undefined => {
    const text = head + shortened + (lossy ? `\n${markerFor(handle)}` : "") + tail;
    return ifSaves({ text, handle, type, lossy }, tokens, lossy ? "elide" : "tighten");
  };
  const candidates = candidatesFor(input, compressors);
  for (const compressor of candidates) {
    const { name, quotable, losslessToModel } = compressor;
    const mayElide = !barred && !quotable && (!isFile || LOG_SHAPES.includes(name));
    const parts = mayElide ? await compressor.compress(input, { forAgent: true }) : undefined;
    const lossy = !losslessToModel || input.overwritten;
    const elided = parts && finish(name, writeView(parts, head.split("\n").length), lossy);
    if (elided) return elided;
    const mayTighten = (quotable || !isFile) && (canRetrieve || !input.overwritten);
    const lines = mayTighten ? compressor.tighten?.(input) : undefined;
    const tightened = lines && finish(name, lines.join("\n"), input.overwritten);
    if (lines && mayUseToon && name === "json" && tokens <= MAX_TOON_TOKENS) {
      const table = await toon.compress(input, {});
      const encoded = table && finish(toon.name, writeView(table, 1), input.overwritten);
      if (encoded && encoded.saved > (tightened?.saved ?? 0)) return encoded;
    }
    if (tightened) return tightened;
    if (quotable) return "protected";
  }
  return barred ?? (candidates.length ? "no-saving" : "unknown-shape");
}

/** The view of a text that has no call, so that anything may be elided. */
export async function draftText(
  original: string,
  { compressor, ...options }: CompressorOptions & { compressor?: Compressor },
  compressors = COMPRESSORS,
): Promise<Draft> {
  if (isBinary(original)) return "binary";
  if (hasMarker(original)) return "already-a-view";
  const input = readInput(original);
  const tokens = estimateTokens(original);
  const handle = handleOf(original);
  const candidates = compressor ? [compressor] : candidatesFor(input, compressors);
  for (const each of candidates.filter(({ safety }) => mayRun(safety))) {
    const parts = await each.compress(input, options) ?? each.tighten?.(input);
    if (!parts) continue;
    const text = `${writeView(parts, 1)}\n${markerFor(handle)}\n`;
    const view = ifSaves({ text, handle, type: each.name, lossy: true }, tokens, "explicit");
    if (view) return view;
  }
  return candidates.length ? "no-saving" : "unknown-shape";
}

/** The compressor for the input's shape, then the fallback. */
function candidatesFor(input: Input, compressors: readonly Compressor[]): Compressor[] {
  const runnable = compressors.filter(({ safety }) => mayRun(safety));
  const detected = runnable.find((compressor) => compressor.detects(input));
  const fallback = runnable.find(({ name }) => name === FALLBACK);
  return [...new Set([detected, fallback])].filter((compressor) => compressor !== undefined);
}

function ifSaves(
  view: { text: string; handle: Handle; type: string; lossy: boolean },
  before: number,
  margin: keyof typeof MARGINS,
): StoredView | undefined {
  const saved = before - estimateTokens(view.text);
  const { share, tokens } = MARGINS[margin];
  const pays = saved >= Math.max(tokens, before * share);
  return pays && view.text.isWellFormed() ? { ...view, saved } : undefined;
}
