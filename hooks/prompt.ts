import type { HookContext } from "./context.ts";
import type { HookInput } from "./input.ts";
import { recall } from "./memory/recall.ts";
import { type Request, requestIn } from "./requests.ts";

/** What is added to a prompt: a change of style, figures, related notes. Mostly nothing. */
export async function onPrompt(
  input: HookInput,
  context: HookContext,
): Promise<string | undefined> {
  if (!input.prompt) return undefined;
  const request = requestIn(input.prompt);
  if (request === "stats") return (await import("./stats.ts")).statsNote(input, context);
  // A store that cannot be read must not keep the user from stopping the style.
  const notes = await recall(input, context).catch(() => undefined);
  const style = request && await changeStyle(request, input, context);
  return [style, notes].filter(Boolean).join("\n\n") || undefined;
}

async function changeStyle(
  request: Exclude<Request, "stats">,
  { session }: HookInput,
  { conversations, configuredLevel }: HookContext,
): Promise<string> {
  let level = request;
  if (level === "on") {
    const current = session ? (await conversations.style(session))?.level : undefined;
    level = current && current !== "off" ? current : await configuredLevel();
    if (level === "off") level = "full";
  }
  if (session) await conversations.setLevel(session, level);
  const { styleNote } = await import("./style.ts");
  return styleNote(level);
}
