import { marked, RETRIEVE_TOOL } from "../engine/ccr/marker.ts";
import type { Engine } from "../engine/engine.ts";
import type { Result } from "../engine/results/call.ts";
import { estimateTokens } from "../engine/tokens.ts";

/**
 * The view of a command's output and the tokens that it saves, or nothing if it stays whole.
 * The model's tool list is unknown here, so the marker also names the command that retrieves.
 */
export async function commandView(
  engine: Engine,
  result: Result,
): Promise<{ text: string; saved: number } | undefined> {
  const { text: view, handle, reason } = await engine.view(result);
  if (reason) return undefined;
  const text = view.replace(
    marked("", handle).trim(),
    `[caveman: use ${RETRIEVE_TOOL}, or run: caveman tools retrieve ${handle} --lines A-B]`,
  );
  const saved = estimateTokens(result.text) - estimateTokens(text);
  return saved > 0 ? { text, saved } : undefined;
}
