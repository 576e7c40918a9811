import { readBody } from "../../gateway/body.ts";
import { checkAtDoor, errorResponse } from "../../gateway/door.ts";
import { endToEnd, upstreamHeaders } from "../../gateway/headers.ts";
import { Refusal } from "../../gateway/providers/refusal.ts";
import { unreachable } from "../../gateway/providers/transport.ts";
import type { Login } from "./client.ts";

/**
 * Adds a member's key to requests on their way to the team's gateway, for an agent that takes its
 * address in its arguments, which other users can read. It changes and keeps nothing else.
 */
export function createRelay(
  { url: base, key }: Login,
  prefix: string,
): (request: Request) => Promise<Response> {
  async function relay(request: Request, url: URL, path: string): Promise<Response> {
    checkAtDoor(request, url, prefix, false);
    // Whoever reads the arguments must not get the member's originals or figures.
    if (decodeURIComponent(path).includes("/caveman/v1/")) {
      throw new Refusal(403, "this address takes only requests for a provider.");
    }
    const target = new URL(base + path + url.search);
    const headers = upstreamHeaders(request.headers);
    headers.set("x-caveman-key", key);
    const { method, signal } = request;
    const body = await readBody(request);
    const response = await fetch(target, { method, headers, body, signal, redirect: "manual" })
      .catch((error) => Promise.reject(unreachable(target, error)));
    const { status, statusText } = response;
    const answer = endToEnd(response.headers);
    answer.delete("location");
    return new Response(response.body, { status, statusText, headers: answer });
  }

  return (request) => {
    const url = new URL(request.url);
    const path = url.pathname.slice(prefix.length);
    return relay(request, url, path).catch((error) => errorResponse(error, request, path));
  };
}
