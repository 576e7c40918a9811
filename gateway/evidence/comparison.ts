import { type Handle, handleOf } from "../../engine/ccr/handle.ts";
import type { Engine } from "../../engine/engine.ts";
import { NotFound } from "../../engine/errors.ts";
import { estimateTokens } from "../../engine/tokens.ts";
import { type Figure, figure } from "./basis.ts";

/** A view beside its original. */
export interface Comparison {
  handle: Handle;
  type: string;
  view: string;
  /** The view's images: PNG files, in base64. */
  pages: string[];
  original: string;
  /** False if no conversation has a view of it. The view is then what `compress` gives now. */
  wasSent: boolean;
  tokens: Record<"view" | "original", Figure<"inferred">>;
}

/** The latest view of an original, or the latest of all. */
export async function comparisonOf(engine: Engine, pointer?: string): Promise<Comparison> {
  const [latest] = pointer ? [] : await engine.store.views({ limit: 1 });
  if (!pointer && !latest) {
    throw new NotFound("No result has been shortened yet. Start with caveman claude.");
  }
  const original = await engine.retrieve(pointer ?? latest.handle);
  const handle = handleOf(original);
  const [sent] = await engine.store.views({ handle, limit: 1 });
  const { text: view, type } = sent ?? await engine.compress(original);
  const before = estimateTokens(original);
  const tokens = {
    view: figure("inferred", sent ? before - sent.saved : estimateTokens(view)),
    original: figure("inferred", before),
  };
  return { handle, type, view, pages: sent?.pages ?? [], original, wasSent: Boolean(sent), tokens };
}
