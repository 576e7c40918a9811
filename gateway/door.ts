import { messageOf } from "../engine/errors.ts";
import { isForeign, LOOPBACK_HOST } from "./headers.ts";
import { type Identity, IDENTITY_PATH } from "./identity.ts";
import type { Protocol } from "./protocols/protocol.ts";
import { PROTOCOLS } from "./protocols/registry.ts";
import { Refusal } from "./providers/refusal.ts";
import { isSigned } from "./providers/transport.ts";
import { likelyProvider } from "./providers/upstreams.ts";

/** The status that the ledger records when the agent gave up before the provider answered. */
const CLIENT_LEFT = 499;

/** Agents give up after some ten tries, which must outlast a database's restart. */
const RETRY_AFTER_S = 3;

/** AWS clients take an error's class from a header. */
const AWS_ERRORS: Readonly<Record<number, string>> = {
  400: "ValidationException",
  401: "UnrecognizedClientException",
  403: "AccessDeniedException",
  404: "ResourceNotFoundException",
  413: "ValidationException",
  429: "ThrottlingException",
  503: "ServiceUnavailableException",
};

/** Throws a {@linkcode Refusal} for a request that this gateway does not serve. */
export function checkAtDoor(request: Request, url: URL, prefix: string, hasKey: boolean): void {
  if (!hasKey && isForeign(request, url)) {
    throw new Refusal(403, "this gateway serves only programs on this machine.");
  }
  if (!`${url.pathname}/`.startsWith(`${prefix}/`)) {
    throw new Refusal(404, "this address belongs to another launch. Start the agent again.");
  }
  if (request.headers.get("upgrade")?.toLowerCase() === "websocket") {
    throw new Refusal(426, "this gateway does not relay WebSockets. Use HTTP.");
  }
  if (!prefix && isSigned(request)) {
    throw new Refusal(
      403,
      "only a launch's own gateway signs AWS requests. Start the program with caveman run, " +
        "or use a Bedrock API key (AWS_BEARER_TOKEN_BEDROCK).",
    );
  }
}

/** The answer to a hook that asks whose gateway holds the port. */
export function identify(path: string, identity?: Identity): Response | undefined {
  return identity && path === IDENTITY_PATH ? Response.json(identity) : undefined;
}

/** Throws if an upstream is the standing gateway itself, where a request would circle for ever. */
export function checkNotSelf(target: URL, own: URL, prefix: string): void {
  if (!prefix && target.port === own.port && LOOPBACK_HOST.test(target.host)) {
    throw new Refusal(400, "the upstream is this gateway. Set it to the provider's address.");
  }
}

/** Sending results whole would change the prefix, so the agent is asked to try again. */
export function unavailable(): Refusal {
  return new Refusal(503, "the gateway cannot use its database. Try again shortly.", RETRY_AFTER_S);
}

/** The headers that tell a client when to try again, if it should. */
export function retryHeaders(error: unknown): Headers {
  const seconds = error instanceof Refusal ? error.retryAfter : undefined;
  return new Headers(seconds === undefined ? {} : { "retry-after": String(seconds) });
}

/** An error of the gateway's own, as the request's provider would write it. */
export function errorResponse(
  error: unknown,
  request: Request,
  path: string,
  protocol?: Protocol,
): Response {
  if (request.signal.aborted) return new Response(null, { status: CLIENT_LEFT });
  const status = error instanceof Refusal ? error.status : 500;
  const provider = likelyProvider(path, request.headers);
  const isAws = provider?.name === "bedrock" && path.includes("/model/");
  const own = PROTOCOLS.find(({ name }) => name === provider?.errors);
  const shape = (isAws ? own : protocol ?? own) ?? PROTOCOLS[0];
  const headers = retryHeaders(error);
  if (shape.name.startsWith("bedrock")) {
    headers.set("x-amzn-errortype", AWS_ERRORS[status] ?? "InternalServerException");
  }
  return Response.json(shape.error(status, `Caveman: ${messageOf(error)}`), { status, headers });
}
