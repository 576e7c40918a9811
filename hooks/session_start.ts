import type { HookContext } from "./context.ts";
import type { HookInput } from "./input.ts";
import { styleNote } from "./style.ts";

/** What the model must be told when a conversation starts, or has lost its history. */
export async function onSessionStart(
  { session, source }: HookInput,
  { conversations, configuredLevel }: HookContext,
): Promise<string | undefined> {
  const known = session ? await conversations.style(session) : undefined;
  if (known && source === "resume") return undefined;
  const level = known?.level ?? await configuredLevel();
  if (session) {
    await conversations.clearRecalled(session);
    if (!known) await conversations.setLevel(session, level);
  }
  // A summary may still speak of a style that has been stopped.
  return level !== "off" || known?.wasOn ? styleNote(level) : undefined;
}
