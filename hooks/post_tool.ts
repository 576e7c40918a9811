import type { Engine } from "../engine/engine.ts";
import { commandOf } from "../engine/results/call.ts";
import { isRetrieval } from "../engine/results/classify.ts";
import { estimateTokens } from "../engine/tokens.ts";
import { commandView } from "./command_view.ts";
import type { Conversations } from "./conversations.ts";
import type { HookInput } from "./input.ts";

/** A command's response with its output shortened, or nothing if it stays as it is. */
export async function onPostTool(
  { session = "", call, response }: HookInput,
  engine: Engine,
  conversations: Conversations,
): Promise<Record<string, unknown> | undefined> {
  if (!call || !response || commandOf(call) === undefined) return undefined;
  const { stdout: text, isImage, persistedOutputPath } = response;
  // Of output that it has moved to a file, the agent shows only a short preview anyway.
  if (typeof text !== "string" || isImage || persistedOutputPath) return undefined;
  if (isRetrieval(call)) {
    await conversations.addSaving(session, { results: 0, tokens: -estimateTokens(text) });
    return undefined;
  }
  const view = await commandView(engine, { call, text });
  if (!view) return undefined;
  await conversations.addSaving(session, { results: 1, tokens: view.saved });
  return { ...response, stdout: view.text };
}
