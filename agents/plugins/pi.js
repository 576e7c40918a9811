import { piTool, promptHooks, routeFetch, routeWebSockets, tool } from "./shared.js";

routeFetch(globalThis);
routeWebSockets();
if (tool) declineThreads();

/** Pi calls this with its extension API. */
export default function caveman(pi) {
  if (!tool) return;
  pi.registerTool(piTool());
  const hooks = promptHooks();
  pi.on(
    "session_compact",
    (_, { sessionManager }) => hooks.compacted(sessionManager.getSessionId()),
  );
  pi.on("before_agent_start", async ({ prompt }, { sessionManager, cwd }) => {
    const content = await hooks.forPrompt(sessionManager.getSessionId(), cwd, prompt);
    if (content) return { message: { customType: "caveman", content, display: false } };
  });
}

/**
 * In a thread Anthropic holds the history, so the gateway would see no calls and no tools. Told
 * that threads are unsupported, Pi sends whole conversations for the rest of the session.
 */
function declineThreads() {
  const { fetch } = globalThis;
  const error = {
    type: "invalid_request_error",
    message: "Caveman needs the whole conversation, so it declines threads.",
    details: { error_code: "thread_unsupported_request" },
  };
  globalThis.fetch = (input, init) => {
    const mayBeThread = new Headers(init?.headers).get("anthropic-beta")?.includes("threads");
    return mayBeThread && typeof init.body === "string" && JSON.parse(init.body).thread
      ? Promise.resolve(Response.json({ type: "error", error }, { status: 400 }))
      : fetch(input, init);
  };
}
