import type { Compressor, CompressorOptions, Input } from "./compressors/compressor.ts";
import { writeView } from "./compressors/gaps.ts";
import { readInput } from "./compressors/input.ts";
import { mixedOf } from "./compressors/mixed.ts";
import { detect } from "./compressors/registry.ts";
import { toon } from "./compressors/toon.ts";
import { mayRun } from "./safety.ts";
import { estimateTokens, hasTokens } from "./tokens.ts";

/** A text as the compressor for its shape has rewritten it. */
export interface Shaped {
  text: string;
  /** The compressor's name. */
  type: string;
  /** Whether it leaves something out. */
  lossy: boolean;
  /** Whether its lines may be quoted, and so must stay as they now are. */
  quotable?: boolean;
}

/** How far the compressors may go with the body of an agent's result. */
export interface Latitude {
  mayElide: boolean;
  /** The body may be a file's text, which only a shape's exact layout may touch. */
  isFile: boolean;
  mayTighten: boolean;
  mayUseToon: boolean;
  /** The number, in the original, of the body's first line. */
  firstLine: number;
}

/** Margins that cover the estimate's error. Leaving things out must also pay for its risk. */
const MARGINS = {
  tighten: { share: 0.01, tokens: 8 },
  /** The tokens pay for the marker too. */
  explicit: { share: 0.08, tokens: 48 },
  elide: { share: 0.2, tokens: 230 },
};
/** In a longer table, a model would have to look far up for the name of a column. */
const MAX_TOON_TOKENS = 4000;
/** The shapes that a file named as a log may be elided as. */
const LOG_SHAPES = ["log", "ndjson"];
/** The compressor that is tried when the one for the text's shape declines. */
const FALLBACK = "terminal";
/** The compressor that is tried, on request only, on text that has no known shape. */
const SHAPELESS = "uniform";

/** The body of an agent's result, shortened by its shape, or why it is not. */
export async function shapeBody(
  body: string,
  { mayElide, isFile, mayTighten, mayUseToon, firstLine }: Latitude,
  compressors: readonly Compressor[],
): Promise<Shaped | "quotable" | "no-saving"> {
  const input = readInput(body);
  for (const compressor of candidatesFor(input, compressors)) {
    const { name: type, quotable } = compressor;
    const elider = isFile ? forLogFile(compressor, compressors) : compressor;
    if (elider && mayElide && !quotable) {
      const parts = await elider.compress(input, { forAgent: true });
      const text = parts && writeView(parts, firstLine);
      if (text && pays(text, body, "elide")) {
        return { text, type: elider.name, lossy: true, quotable: elider !== compressor };
      }
    }
    if (!mayTighten || input.overwritten || (isFile && !quotable)) continue;
    const layouts = [{ type, text: compressor.tighten?.(input)?.join("\n") }];
    if (type === "json" && mayUseToon && !hasTokens(body, MAX_TOON_TOKENS + 1)) {
      layouts.push({ type: toon.name, text: (await toon.compress(input, {}))?.join("\n") });
    }
    const [best] = layouts.filter(({ text }) => text && pays(text, body, "tighten"))
      .sort((a, b) => estimateTokens(a.text!) - estimateTokens(b.text!));
    if (best) return { ...best, text: best.text!, lossy: false, quotable };
    if (quotable) return "quotable";
  }
  return "no-saving";
}

/** A text that has no call, so that anything may be elided, shortened by its shape. */
export async function shapeText(
  text: string,
  { compressor, ...options }: CompressorOptions & { compressor?: Compressor },
  compressors: readonly Compressor[],
): Promise<Shaped | undefined> {
  const input = readInput(text);
  const named = compressor && [compressor].filter(({ safety }) => mayRun(safety));
  for (const each of named ?? candidatesFor(input, compressors, SHAPELESS)) {
    const parts = await each.compress(input, options) ?? each.tighten?.(input);
    const view = parts && writeView(parts, 1);
    if (view && pays(view, text, "explicit")) return { text: view, type: each.name, lossy: true };
  }
  return undefined;
}

/** What may elide a log file of some shape. Where it holds other text too, that text stays exact. */
function forLogFile(shape: Compressor, compressors: readonly Compressor[]): Compressor | undefined {
  if (LOG_SHAPES.includes(shape.name)) return shape;
  if (shape.name === FALLBACK) return undefined;
  return mixedOf(() => compressors.filter(({ name }) => LOG_SHAPES.includes(name)));
}

/** The compressor for the input's shape, or else the one named `otherwise`, then the fallback. */
function candidatesFor(
  input: Input,
  compressors: readonly Compressor[],
  otherwise?: string,
): Compressor[] {
  const runnable = compressors.filter(({ safety }) => mayRun(safety));
  const detected = detect(input, compressors) ??
    runnable.find(({ name }) => name === otherwise);
  const fallback = runnable.find(({ name }) => name === FALLBACK);
  return [...new Set([detected, fallback])].filter((compressor) => compressor !== undefined);
}

function pays(view: string, original: string, margin: keyof typeof MARGINS): boolean {
  const { share, tokens } = MARGINS[margin];
  const after = estimateTokens(view);
  return hasTokens(original, Math.max(after + tokens, after / (1 - share))) && view.isWellFormed();
}
