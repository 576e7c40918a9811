import { errorResponse } from "../../gateway/door.ts";
import { Refusal } from "../../gateway/providers/refusal.ts";

type Handler = (request: Request) => Promise<Response>;

/** Keeps Anthropic's credentials from an upstream that has a key of its own. */
export interface KeyCheck {
  /** What a request is told that has only Anthropic's. */
  refusal: string;
  /** A command prints the key, which may be Anthropic's. Claude Code then fills both headers. */
  hasHelper: boolean;
}

/** How Anthropic's keys and logins start. */
export const ANTHROPIC_KEY = /^(bearer +)?sk-ant-/i;
const HEADERS = ["authorization", "x-api-key"];

/** A handler that gets only the requests that pass the check, if there is one. */
export function withKeyCheck(handler: Handler, check?: KeyCheck): Handler {
  if (!check) return handler;
  return (request) => {
    const keys = HEADERS.flatMap((name) => request.headers.get(name) || []);
    const isOwn = keys.some((key) => !ANTHROPIC_KEY.test(key)) ||
      (check.hasHelper && keys.length === HEADERS.length);
    if (!keys.length || isOwn) return handler(request);
    return Promise.resolve(errorResponse(new Refusal(400, check.refusal), request, "/anthropic"));
  };
}
