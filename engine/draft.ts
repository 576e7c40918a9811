import { handleOf } from "./ccr/handle.ts";
import { hasMarker, markerFor } from "./ccr/marker.ts";
import type { StoredView } from "./ccr/store.ts";
import type { Compressor, CompressorOptions } from "./compressors/compressor.ts";
import { groupUnderPaths } from "./compressors/paths.ts";
import { COMPRESSORS } from "./compressors/registry.ts";
import { thinNumbers } from "./history/numbering.ts";
import { withPointers } from "./history/pointers.ts";
import type { Seen } from "./history/seen.ts";
import type { Result } from "./results/call.ts";
import { type Classified, classify, isBinary, type LeaveReason } from "./results/classify.ts";
import { parseLines } from "./results/lines.ts";
import { withoutBoilerplate } from "./results/wrapper.ts";
import { shapeBody, type Shaped, shapeText } from "./shape.ts";
import { estimateTokens } from "./tokens.ts";

/** Why a result goes on as it is. */
export type Reason =
  | LeaveReason
  | "small"
  | "protected"
  | "asked-again"
  | "no-retrieve-tool"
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
  /** Whether a read may be numbered on only some of its lines. */
  sparseNumbers: boolean;
}

/** Below this, one retrieval would undo the saving. */
const MIN_ELIDED_TOKENS = 500;
/** A smaller saving is within the estimate's error. */
const MIN_SAVED_TOKENS = 6;
/** A shorter result cannot save that much. */
const MIN_CHARACTERS = 60;

/** The view of a call's result. The gateway, hooks and replay all decide here. */
export async function draftResult(
  result: Result,
  rules: Rules,
  { seen, compressors = COMPRESSORS }: { seen?: Seen; compressors?: readonly Compressor[] } = {},
): Promise<Draft> {
  if (result.text.length < MIN_CHARACTERS) return "small";
  const classified = classify(result, rules.exclude);
  if (classified.allowance === "leave") return classified.reason;
  const { kind, body, tail } = classified;
  const head = withoutBoilerplate(classified.head);
  const shaped = await shape(classified, rules, compressors);
  const base = typeof shaped === "string" ? { text: body, type: "layout", lossy: false } : shaped;
  const raws = base.text.split("\n");
  const groups = typeof shaped === "string" && kind !== "read" && kind !== "file" && kind !== "log";

  const { call } = result;
  const lines = parseLines(groups ? groupUnderPaths(raws) : raws, call);
  const content = kind === "read"
    ? "read"
    : kind === "file" || kind === "search"
    ? "file"
    : "output";
  const pointed = seen && rules.canRetrieve ? withPointers(lines, seen, content) : lines;
  const handle = handleOf(result.text);
  const tokens = estimateTokens(result.text);
  // Pointers must also pay for the marker that they bring.
  const [best] = [...new Set([lines, pointed.length < lines.length ? pointed : lines])].map(
    (shown) => {
      const thins = rules.sparseNumbers && call && content !== "output";
      const text = (thins ? thinNumbers(shown, call) : shown.map(({ raw }) => raw)).join("\n");
      const lossy = base.lossy || shown !== lines;
      const view = head + text + (lossy ? `\n${markerFor(handle)}` : "") + tail;
      const type = shown === lines || base.lossy ? base.type : "pointers";
      return { text: view, handle, type, lossy, saved: tokens - estimateTokens(view) };
    },
  ).sort((a, b) => b.saved - a.saved);
  if (best.saved >= MIN_SAVED_TOKENS) return best;
  return typeof shaped === "string" ? shaped : "no-saving";
}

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
  return { ...shaped, text: `${shaped.text}\n${markerFor(handle)}\n`, handle, saved: 0 };
}

/** The body as far as its compressor may take it, or what stood in the way. */
async function shape(
  { allowance, kind, head, body }: Exclude<Classified, { allowance: "leave" }>,
  { canRetrieve, toon }: Rules,
  compressors: readonly Compressor[],
): Promise<Shaped | Reason> {
  if (kind === "read" || kind === "file") return "protected";
  // An edit must match these bytes, and compressors see text without them.
  if (kind === "search" && /[\r\ufeff]/.test(body)) return "protected";
  let barred: Reason | undefined;
  if (allowance !== "elide") barred = "protected";
  else if (estimateTokens(body) < MIN_ELIDED_TOKENS) barred = "small";
  else if (!canRetrieve) barred = "no-retrieve-tool";
  const shaped = await shapeBody(body, {
    mayElide: !barred,
    isFile: kind === "search" || kind === "log",
    mayUseToon: toon,
    firstLine: head.split("\n").length,
  }, compressors);
  return shaped === "no-saving" ? barred ?? shaped : shaped;
}
