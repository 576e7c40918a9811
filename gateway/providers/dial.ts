import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import type { Outgoing } from "./outgoing.ts";

const BODILESS_STATUSES = [204, 205, 304];

/**
 * Sends a request to one address, which `fetch` cannot do. The certificate is checked against the
 * URL's name. A proxy is asked for a tunnel to the address, so it looks nothing up either.
 */
export async function dialPinned(address: string, url: URL, request: Outgoing): Promise<Response> {
  const { method, headers, body, signal } = request;
  const secure = url.protocol === "https:";
  const proxy: string = getProxyForUrl(url.href);
  const isName = !isIP(url.hostname.replace(/^\[|\]$/g, ""));
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = (secure ? https : http).request({
      host: address,
      port: url.port || (secure ? 443 : 80),
      servername: isName ? url.hostname : undefined,
      path: url.pathname + url.search,
      method,
      headers: { ...Object.fromEntries(headers), host: url.host },
      agent: proxy ? new HttpsProxyAgent(proxy) : undefined,
      signal,
    }, resolve).on("error", reject);
    if (body instanceof ReadableStream) pipeline(Readable.from(body), outgoing).catch(reject);
    else outgoing.end(body ?? undefined);
  });
  return responseOf(message);
}

function responseOf(message: IncomingMessage): Response {
  const { statusCode: status = 502, statusMessage: statusText, rawHeaders } = message;
  const headers = new Headers();
  for (let i = 0; i < rawHeaders.length; i += 2) headers.append(rawHeaders[i], rawHeaders[i + 1]);
  const bodiless = BODILESS_STATUSES.includes(status);
  if (bodiless) message.resume();
  const body = bodiless ? null : Readable.toWeb(message) as ReadableStream<Uint8Array>;
  return new Response(body, { status, statusText, headers });
}
