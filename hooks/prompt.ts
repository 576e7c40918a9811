import type { HookContext } from "./context.ts";
import type { HookInput } from "./input.ts";
import { recall } from "./memory/recall.ts";
import { type Request, requestIn } from "./requests.ts";
import { statsNote } from "./stats.ts";
import { styleNote } from "./style.ts";

/** What is added to a prompt: a change of style, figures, related notes. Mostly nothing. */
export async function onPrompt(
  input: HookInput,
  context: HookContext,
): Promise<string | undefined> {
  if (!input.prompt) return undefined;
  const request = requestIn(input.prompt);
  if (request === "stats") return await statsNote(input, context);
  // A store that cannot be read must not keep the user from stopping the style.
  const notes = context.recall && await recall(input, context).catch(() => undefined);
  const style = request && await changeStyle(request, input, context);
  return [style, notes].filter(Boolean).join("\n\n") || undefined;
}

async function changeStyle(
  request: Exclude<Request, "stats">,
  { session }: HookInput,
  { conversations, style }: HookContext,
): Promise<string | undefined> {
  const current = (session && (await conversations.style(session))?.level) || style;
  const level = request === "on"
    ? [current, style].find((each) => each !== "off") ?? "full"
    : request;
  if (session) await conversations.setLevel(session, level);
  return styleNote(level);
}
