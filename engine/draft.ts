import { handleOf, loneHandleOf } from "./ccr/handle.ts";
import { marked } from "./ccr/marker.ts";
import type { StoredView } from "./ccr/store.ts";
import type { Compressor } from "./compressors/compressor.ts";
import { factored } from "./compressors/prefixes.ts";
import { COMPRESSORS } from "./compressors/registry.ts";
import { thinNumbers } from "./history/numbering.ts";
import { type Content, withPointers } from "./history/pointers.ts";
import type { Seen } from "./history/seen.ts";
import { layOut } from "./layout.ts";
import { type PixelRoom, pixelView } from "./pixel/gate.ts";
import type { Call, Result } from "./results/call.ts";
import { type Classified, classify, type Kind, type LeaveReason } from "./results/classify.ts";
import { type Line, numberingOf, numbersHits, parseLines } from "./results/lines.ts";
import { withoutBoilerplate } from "./results/wrapper.ts";
import { shapeBody, type Shaped } from "./shape.ts";
import { estimateTokens, hasTokens } from "./tokens.ts";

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
  /** Set if this result may be shown as images. */
  pixel?: PixelRoom;
  /** The result comes alone, as to a hook, and not in a gateway's request. */
  isLone?: boolean;
}

type Changeable = Exclude<Classified, { allowance: "leave" }>;

/** Below this, one retrieval would undo the saving. */
const MIN_ELIDED_TOKENS = 500;
/** A smaller saving is within the estimate's error. */
const MIN_SAVED_TOKENS = 4;
/** A shorter result cannot save that much. */
const MIN_CHARACTERS = 60;

const CONTENT: Record<Kind, Content> = {
  read: "read",
  file: "file",
  search: "file",
  log: "file",
  filtered: "output",
  message: "output",
  output: "output",
};

/** The view of a call's result. The gateway, hooks and replay all decide here. */
export async function draftResult(
  result: Result,
  rules: Rules,
  { seen, compressors = COMPRESSORS }: { seen?: Seen; compressors?: readonly Compressor[] } = {},
): Promise<Draft> {
  if (result.text.length < MIN_CHARACTERS) return "small";
  const classified = classify(result, rules.exclude);
  if (classified.allowance === "leave") return classified.reason;
  const { call } = result, { kind, tail } = classified;
  const shaped = await shape(classified, call, rules, compressors);
  const isShaped = typeof shaped !== "string";
  const base: Shaped = isShaped
    ? shaped
    : { text: classified.body, type: "layout", lossy: false, quotable: shaped === "quotable" };
  const laidOut = layOut(base.text, {
    kind,
    isShaped,
    isQuotable: Boolean(base.quotable),
    isNumbered: Boolean(call && numbersHits(call)),
    canRetrieve: rules.canRetrieve,
  });
  const lines = parseLines(laidOut.lines, call);
  const content = CONTENT[kind];
  const pointed = seen && rules.canRetrieve ? withPointers(lines, seen, content) : undefined;

  const head = classified.isFramed ? withoutBoilerplate(classified.head) : classified.head;
  const handle = rules.isLone ? await loneHandleOf(result.text) : handleOf(result.text);
  let tokens: number | undefined;
  const savedBy = (text: string): number =>
    text === result.text ? 0 : (tokens ??= estimateTokens(result.text)) - estimateTokens(text);
  const viewOf = (shown: readonly Line[], leavesOut: boolean): StoredView => {
    const thins = rules.sparseNumbers && call && content !== "output";
    const rows = thins ? thinNumbers(shown, call) : shown.map(({ raw }) => raw);
    const body = laidOut.mayFactor ? factored(rows) : rows.join("\n");
    // The lines that a pointer means are harder to find once their starts are taken out.
    const lossy = leavesOut || (shown !== lines && body !== rows.join("\n"));
    const whole = head + body + tail;
    const text = lossy ? marked(whole, handle) : whole;
    return {
      text,
      handle,
      type: shown === lines || base.lossy ? base.type : "pointers",
      lossy,
      saved: savedBy(text),
    };
  };
  const isLossy = base.lossy || Boolean(laidOut.isRespelled);
  const plain = viewOf(lines, isLossy);
  // Pointers must also pay for the marker that they bring.
  const other = pointed ? viewOf(pointed.lines, isLossy || !pointed.isWhole) : plain;
  const best = other.saved > plain.saved ? other : plain;
  if (rules.pixel && rules.canRetrieve) {
    // The same text, but without a marker of its own.
    const text = head + (best === plain ? lines : pointed!.lines).map(({ raw }) => raw).join("\n") +
      tail;
    const pictured = await pixelView(
      { text, handle, saved: savedBy(text) },
      kind,
      rules.pixel,
    );
    if (pictured) return pictured;
  }
  if (best.saved >= MIN_SAVED_TOKENS) return best;
  return isShaped ? "no-saving" : shaped === "quotable" ? "protected" : shaped;
}

/** The body as far as its compressor may take it, or what stood in the way. */
async function shape(
  { allowance, kind, head, body }: Changeable,
  call: Call | undefined,
  { canRetrieve, toon }: Rules,
  compressors: readonly Compressor[],
): Promise<Shaped | Reason | "quotable"> {
  if (kind === "read" || kind === "file") return "protected";
  // An edit must match these bytes, and compressors see text without them.
  if (kind === "search" && /[\r\ufeff]/.test(body)) return "protected";
  let barred: Reason | undefined;
  if (allowance !== "elide") barred = "protected";
  else if (!hasTokens(body, MIN_ELIDED_TOKENS)) barred = "small";
  else if (!canRetrieve) barred = "no-retrieve-tool";
  // A log's gaps give its line numbers, and the read tool's would hide its shape.
  const numbering = kind === "log" && call && numberingOf(call);
  const text = numbering ? body.replace(new RegExp(numbering, "gm"), "") : body;
  const shaped = await shapeBody(text, {
    mayElide: !barred,
    isFile: kind === "search" || kind === "log",
    mayTighten: kind !== "log",
    mayUseToon: toon,
    firstLine: numbering ? 1 : head.split("\n").length,
  }, compressors);
  return shaped === "no-saving" ? barred ?? shaped : shaped;
}
