import { messageOf } from "../../engine/errors.ts";
import { readBody } from "../../gateway/body.ts";
import { checkAtDoor, errorResponse } from "../../gateway/door.ts";
import { endToEnd, OWN_HEADERS, upstreamHeaders } from "../../gateway/headers.ts";
import { protocolOf } from "../../gateway/protocols/registry.ts";
import { Refusal } from "../../gateway/providers/refusal.ts";
import { unreachable } from "../../gateway/providers/transport.ts";
import { API_PATH } from "../../gateway/team/envelope.ts";
import { errorIn } from "./client.ts";

/** Where a relay sends requests, and the headers that it adds, the member's key among them. */
export interface RelayTarget {
  url: string;
  headers: Record<string, string>;
}

/** How the gateway's own errors start, in every provider's shape. */
const OWN_ERROR = "Caveman: ";
/** Far more than one of those takes. A longer error is the provider's, and is not read. */
const ERROR_BYTES = 64 * 1024;

/**
 * Stands between an agent and the team's gateway, so that the agent never holds the member's key:
 * its variables reach the model, and its arguments other users. `onRefusal` is told why a request
 * did not get through the gateway, whose ledger cannot know of a bad key or of its own outage.
 */
export function createRelay(
  target: RelayTarget,
  prefix: string,
  onRefusal: (cause: string) => void,
): (request: Request) => Promise<Response> {
  async function relay(request: Request, url: URL, path: string): Promise<Response> {
    checkAtDoor(request, url, prefix, false);
    // Whoever reads the address must not get the member's originals or figures.
    if (decodeURIComponent(path).includes(API_PATH)) {
      throw new Refusal(403, "this address takes only requests for a provider.");
    }
    const { method, signal } = request;
    // Agents probe their base URL with other methods, and expect errors.
    const note = (cause: string) => method === "POST" && !signal.aborted && onRefusal(cause);
    const to = new URL(target.url + path + url.search);
    const headers = upstreamHeaders(request.headers);
    const labels = [...request.headers].filter(([name]) => name.startsWith(OWN_HEADERS));
    for (const pair of [...labels, ...Object.entries(target.headers)]) headers.set(...pair);
    const body = await readBody(request);
    const response = await fetch(to, { method, headers, body, signal, redirect: "manual" })
      .catch((error) => {
        const refusal = unreachable(to, error);
        note(messageOf(refusal));
        throw refusal;
      });
    const said = await shortError(response);
    if (said?.startsWith(OWN_ERROR)) note(said.slice(OWN_ERROR.length));
    const { status, statusText } = response;
    const answer = endToEnd(response.headers);
    answer.delete("location");
    return new Response(response.body, { status, statusText, headers: answer });
  }

  return (request) => {
    const url = new URL(request.url);
    const path = url.pathname.slice(prefix.length);
    return relay(request, url, path)
      .catch((error) => errorResponse(error, request, path, protocolOf(request.method, path)));
  };
}

async function shortError(response: Response): Promise<string | undefined> {
  const { status, headers } = response;
  const isJson = headers.get("content-type")?.startsWith("application/json");
  if (status < 400 || !isJson || Number(headers.get("content-length")) > ERROR_BYTES) return;
  // A body that is cut reaches the agent as cut.
  return await response.clone().bytes().then(errorIn, () => undefined);
}
