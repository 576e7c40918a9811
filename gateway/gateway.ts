import type { Engine } from "../engine/engine.ts";
import { messageOf, ViewsUnknown } from "../engine/errors.ts";
import { decodeBody, readBody, release, withCopies } from "./body.ts";
import { checkAtDoor, checkNotSelf, errorResponse, identify, unavailable } from "./door.ts";
import type { Ledger, Mode, Origin, PassReason } from "./evidence/ledger.ts";
import { endToEnd, upstreamHeaders } from "./headers.ts";
import type { Identity } from "./identity.ts";
import { Json } from "./json.ts";
import { metered } from "./meter.ts";
import type { Protocol, Usage } from "./protocols/protocol.ts";
import { protocolOf } from "./protocols/registry.ts";
import type { GuardOptions } from "./providers/guard.ts";
import type { Body } from "./providers/outgoing.ts";
import { Transport, unreachable } from "./providers/transport.ts";
import { Upstreams } from "./providers/upstreams.ts";
import { noSaving, Rewriter, type Rewritten } from "./rewrite.ts";

/** The rules for a request whose key has been checked. Each throws a `Refusal`. */
export interface Governor {
  checkUpstream(upstream: URL): void;
  /** For any request that may have a body. `body` is absent if it was not, or cannot be, read. */
  checkModel(path: string, protocol?: Protocol, body?: Json): void;
}

/** Options of {@linkcode createGateway}. */
export interface GatewayOptions {
  engine: Engine;
  ledger: Ledger;
  mode: Mode;
  /** The models that are shown images in pixel mode. */
  pixelModels?: readonly string[];
  /** Base URLs by name: in place of a provider's own, or for any other host. */
  upstreams?: Readonly<Record<string, string>>;
  /** What the SSRF guard admits, and how it reaches the network. */
  guard?: GuardOptions;
  /** A launch's secret path, such as `/s/ID`. Requests under it are trusted, and others refused. */
  prefix?: string;
  /** A start of the path that is not the provider's, and that earns no trust. */
  base?: string;
  /** Set on a team's gateway, which serves other machines and trusts no presented upstream. */
  governor?: Governor;
  /** What the standing gateway says when asked whose it is. */
  identity?: Identity;
  /** Whether the user has vouched for a presented upstream, which then skips the SSRF guard. */
  isUsersOwn?: (upstream: URL) => boolean;
  /** What the ledger says about where requests came from. */
  origin?: Origin;
  /** Told once of each problem that the user should fix. */
  warn?: (message: string) => void;
  fetch?: typeof fetch;
  now?: () => number;
}

/** Headers in which agents name their session. */
const SESSION_HEADERS = ["x-claude-code-session-id", "session-id", "x-opencode-session-id"];
/** Only ids reach the ledger, never text that happens to stand in their place. */
const ID = /^[\w.:@/[\]-]{1,200}$/;

/** The path of every request: route, choose views, splice, forward, read usage, record. */
export function createGateway(options: GatewayOptions): (request: Request) => Promise<Response> {
  const { ledger, mode, prefix = "", origin, fetch = globalThis.fetch, now = Date.now } = options;
  const { base = prefix, governor } = options;
  const upstreams = new Upstreams(options.upstreams ?? {}, { launch: prefix !== "" });
  const transport = new Transport(fetch, options.guard);
  const rewriter = new Rewriter(options.engine, mode === "pixel" ? options.pixelModels : []);
  const warned = new Set<string>();

  function warn(error: unknown): void {
    const message = messageOf(error);
    if (!warned.has(message)) options.warn?.(message);
    warned.add(message);
  }

  async function prepare(
    protocol: Protocol,
    body: Body,
    encoding: string | null,
    path: string,
  ): Promise<Partial<Rewritten> & { model?: string }> {
    const parsed = parseBody(body, encoding);
    governor?.checkModel(path, protocol, typeof parsed === "string" ? undefined : parsed.json);
    if (typeof parsed === "string") return { saving: noSaving({ [parsed]: 1 }) };
    const { bytes, json } = parsed;
    try {
      const model = asId(protocol.model(json, path));
      return {
        model,
        ...(mode === "record" ? {} : await rewriter.rewrite(protocol, bytes, json, model)),
      };
    } catch (error) {
      if (error instanceof ViewsUnknown) {
        warn(`The database failed (${error.message}).`);
        throw unavailable();
      }
      return { saving: noSaving({ "unreadable-body": 1 }) };
    }
  }

  async function relay(
    request: Request,
    url: URL,
    path: string,
    protocol?: Protocol,
  ): Promise<Response> {
    checkAtDoor(request, url, prefix, Boolean(governor));
    const answer = identify(path, options.identity);
    if (answer) return answer;
    const route = upstreams.route(path, url.search, request.headers);
    route.trusted ||= options.isUsersOwn?.(route.url) ?? false;
    if (governor && path.startsWith("/via/")) route.trusted = false;
    governor?.checkUpstream(route.url);
    checkNotSelf(route.url, url, prefix);
    const sent = await readBody(request);
    if (sent && !protocol) governor?.checkModel(path);
    const send = await transport.senderFor(request, sent, route);

    const headers = upstreamHeaders(request.headers);
    const { body, storeError, ...facts } = protocol
      ? await prepare(protocol, sent, headers.get("content-encoding"), path)
      : {};
    if (storeError) warn(storeError);
    if (body) {
      headers.delete("content-encoding");
      release(sent);
    }

    const { method, signal } = request;
    const outgoing = { method, headers, body: body ?? sent, signal, redirect: "manual" } as const;
    const bodies = withCopies(outgoing.body);
    const response = await send(route.url, outgoing)
      .catch((error) => errorResponse(unreachable(route.url, error), request, path, protocol));
    // The runtime holds its own reference to whatever is still being sent.
    if (response.ok) bodies.forEach(release);
    const { status, statusText } = response;
    const entry = protocol && {
      ...origin,
      ...facts,
      session: asId(SESSION_HEADERS.map((name) => headers.get(name)).find(Boolean)),
      protocol: protocol.name,
      endpoint: protocol.endpoint(path)!,
      mode,
      status,
    };
    const record = (usage: Usage | undefined, prefixFaults: number): void =>
      void ledger.record({ ...entry!, at: now(), usage, prefixFaults }).catch(warn);
    const relayed = protocol ? metered(response, protocol, record) : response.body;
    return new Response(relayed, { status, statusText, headers: endToEnd(response.headers) });
  }

  return (request) => {
    const url = new URL(request.url);
    const path = url.pathname.slice(base.length);
    const protocol = protocolOf(request.method, path);
    return relay(request, url, path, protocol)
      .catch((error) => errorResponse(error, request, path, protocol));
  };
}

function parseBody(
  body: Body,
  encoding: string | null,
): { bytes: Uint8Array; json: Json } | PassReason {
  if (body instanceof ReadableStream) return "body-too-large";
  try {
    const bytes = decodeBody(body ?? new Uint8Array(), encoding);
    return { bytes, json: Json.parse(bytes) };
  } catch {
    return "unreadable-body";
  }
}

function asId(text?: string | null): string | undefined {
  return text && ID.test(text) ? text : undefined;
}
