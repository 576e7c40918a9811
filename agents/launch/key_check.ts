import { errorResponse } from "../../gateway/door.ts";
import { Refusal } from "../../gateway/providers/refusal.ts";

type Handler = (request: Request) => Promise<Response>;

/** How Anthropic's keys and logins start. */
export const ANTHROPIC_KEY = /^(bearer +)?sk-ant-/i;

/** A handler that answers with `refusal`, if there is one, to a request with only Anthropic's keys. */
export function withKeyCheck(handler: Handler, refusal?: string): Handler {
  if (!refusal) return handler;
  return (request) => {
    const keys = ["authorization", "x-api-key"].flatMap((name) => request.headers.get(name) || []);
    if (!keys.length || !keys.every((key) => ANTHROPIC_KEY.test(key))) return handler(request);
    return Promise.resolve(errorResponse(new Refusal(400, refusal), request, "/anthropic"));
  };
}
