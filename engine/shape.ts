import { candidatesFor, FALLBACK } from "./candidates.ts";
import type { Compressor } from "./compressors/compressor.ts";
import { writeView } from "./compressors/gaps.ts";
import { readInput } from "./compressors/input.ts";
import { mixedOf } from "./compressors/mixed.ts";
import { shapesFor } from "./compressors/registry.ts";
import { toon } from "./compressors/toon.ts";
import { pays } from "./margins.ts";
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

/** In a longer table, a model would have to look far up for the name of a column. */
const MAX_TOON_TOKENS = 4000;
/** The shapes that a file named as a log may be elided as. */
const LOG_SHAPES = ["log", "ndjson"];

/** The body of an agent's result, shortened by its shape, or why it is not. */
export async function shapeBody(
  body: string,
  { mayElide, isFile, mayTighten, mayUseToon, firstLine }: Latitude,
  compressors: readonly Compressor[],
): Promise<Shaped | "quotable" | "no-saving"> {
  const input = readInput(body);
  for (const compressor of candidatesFor(input, shapesFor(input, compressors))) {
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
    const layouts = [{ type, text: (await compressor.tighten?.(input))?.join("\n") }];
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

/** What may elide a log file of some shape. Where it holds other text too, that text stays exact. */
function forLogFile(shape: Compressor, compressors: readonly Compressor[]): Compressor | undefined {
  if (LOG_SHAPES.includes(shape.name)) return shape;
  if (shape.name === FALLBACK) return undefined;
  return mixedOf(() => compressors.filter(({ name }) => LOG_SHAPES.includes(name)));
}
