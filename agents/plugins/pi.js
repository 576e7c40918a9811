import { piTool, routeFetch, routeWebSockets, tool } from "./shared.js";

routeFetch(globalThis);
routeWebSockets();
if (tool) declineThreads();

/** Pi calls this with its extension API. */
export default function caveman(pi) {
  if (tool) pi.registerTool(piTool());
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
