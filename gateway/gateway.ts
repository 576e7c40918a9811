import type { Engine } from "../engine/engine.ts";
import { messageOf } from "../engine/errors.ts";
import { decodeBody, readBody } from "./body.ts";
import type { Ledger, Mode, Origin, PassReason, Saving } from "./evidence/ledger.ts";
import { endToEnd, isForeign, upstreamHeaders } from "./headers.ts";
import { Json } from "./json.ts";
import { metered } from "./meter.ts";
import type { Protocol, Usage } from "./protocols/protocol.ts";
import { PROTOCOLS } from "./protocols/registry.ts";
import { Refusal } from "./providers/refusal.ts";
import { Upstreams } from "./providers/upstreams.ts";
import { Rewriter, type Rewritten } from "./rewrite.ts";

/** Options of {@linkcode createGateway}. */
export interface GatewayOptions {
  engine: Engine;
  ledger: Ledger;
  mode: Mode;
  /** Base URLs by provider name, in place of the providers' own. */
  upstreams?: Readonly<Record<string, string>>;
  /** A path such as `/s/ID`. Requests outside it are refused. */
  prefix?: string;
  /** What the ledger says about where requests came from. */
  origin?: Origin;
  /** Told once of each problem that the user should fix. */
  warn?: (message: string) => void;
  fetch?: typeof fetch;
  now?: () => number;
}

/** Headers in which agents name their session. */
const SESSION_HEADERS = ["x-claude-code-session-id", "session-id"];
/** The status that the ledger records when the agent gave up before the provider answered. */
const CLIENT_LEFT = 499;
/** Only ids reach the ledger, never text that happens to stand in their place. */
const ID = /^[\w.:@/[\]-]{1,200}$/;

/** The path of every request: route, choose views, splice, forward, read usage, record. */
export function createGateway(options: GatewayOptions): (request: Request) => Promise<Response> {
  const { ledger, mode, prefix = "", origin, fetch = globalThis.fetch, now = Date.now } = options;
  const upstreams = new Upstreams(options.upstreams ?? {}, { launch: prefix !== "" });
  const rewriter = new Rewriter(options.engine);
  const warned = new Set<string>();

  function warn(error: unknown): void {
    const message = messageOf(error);
    if (!warned.has(message)) options.warn?.(message);
    warned.add(message);
  }

  async function prepare(
    protocol: Protocol,
    body: Awaited<ReturnType<typeof readBody>>,
    encoding: string | null,
    path: string,
  ): Promise<Partial<Rewritten> & { model?: string }> {
    if (body instanceof ReadableStream) return { saving: passedThrough("body-too-large") };
    try {
      const bytes = decodeBody(body ?? new Uint8Array(), encoding);
      const json = Json.parse(bytes);
      const model = asId(protocol.model(json, path));
      return { model, ...(mode === "record" ? {} : await rewriter.rewrite(protocol, bytes, json)) };
    } catch {
      return { saving: passedThrough("unreadable-body") };
    }
  }

  return async (request) => {
    const url = new URL(request.url);
    const path = url.pathname.slice(prefix.length);
    const protocol = request.method === "POST"
      ? PROTOCOLS.find((each) => each.endpoint(path))
      : undefined;
    const refuse = (status: number, message: string): Response =>
      Response.json((protocol ?? PROTOCOLS[0]).error(status, `Caveman: ${message}`), { status });
    if (isForeign(request, url)) {
      return refuse(403, "this gateway serves only programs on this machine.");
    }
    if (!`${url.pathname}/`.startsWith(`${prefix}/`)) {
      return refuse(404, "this address belongs to another launch. Start the agent again.");
    }

    if (request.headers.get("upgrade")?.toLowerCase() === "websocket") {
      return refuse(426, "this gateway does not relay WebSockets. Use HTTP.");
    }
    let target: URL;
    try {
      const route = upstreams.route(path, url.search, request.headers);
      if (!route.trusted) return refuse(403, "name this upstream with --upstream NAME=URL.");
      target = route.url;
    } catch (error) {
      if (error instanceof Refusal) return refuse(error.status, error.message);
      throw error;
    }
    const headers = upstreamHeaders(request.headers);
    const session = asId(SESSION_HEADERS.map((name) => headers.get(name)).find(Boolean));
    const sent = await readBody(request);
    const { body, storeError, ...facts } = protocol
      ? await prepare(protocol, sent, headers.get("content-encoding"), path)
      : {};
    if (storeError) warn(storeError);
    if (body) headers.delete("content-encoding");

    const { method, signal } = request;
    const response = await fetch(target, {
      method,
      headers,
      body: body ?? sent,
      signal,
      redirect: "manual",
    })
      .catch((error) => refuse(signal.aborted ? CLIENT_LEFT : 502, unreachable(target, error)));
    const { status, statusText } = response;
    const entry = protocol &&
      {
        ...origin,
        ...facts,
        session,
        protocol: protocol.name,
        endpoint: protocol.endpoint(path)!,
        mode,
        status,
      };
    const record = (usage?: Usage): void =>
      void ledger.record({ ...entry!, at: now(), usage }).catch(warn);
    const relayed = protocol ? metered(response, protocol, record) : response.body;
    return new Response(relayed, { status, statusText, headers: endToEnd(response.headers) });
  };
}

function asId(text?: string | null): string | undefined {
  return text && ID.test(text) ? text : undefined;
}

function passedThrough(reason: PassReason): Saving {
  return {
    fresh: 0,
    carried: 0,
    toolTokens: 0,
    retrievals: 0,
    views: [],
    reasons: { [reason]: 1 },
  };
}

/** Names the host alone, since a URL may hold a key. */
function unreachable({ host }: URL, error: unknown): string {
  const cause = messageOf((error as Error).cause ?? error).replace(/\(?https?:\/\/\S+/g, host);
  return `cannot reach ${host} (${cause}). Check the network, the proxy and the upstream's address.`;
}
