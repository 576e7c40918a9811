/** Headers that describe one connection, not the message. */
const HOP_BY_HOP = [
  "connection",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];

/** A message's headers without those of the connection that brought it. */
export function endToEnd(headers: Headers): Headers {
  const copy = new Headers(headers);
  const named = headers.get("connection")?.match(/[\w-]+/g) ?? [];
  for (const name of [...HOP_BY_HOP, ...named]) copy.delete(name);
  return copy;
}

/** How the headers start that are meant for Caveman, such as a team's key. */
export const OWN_HEADERS = "x-caveman-";

/** The headers to send upstream. */
export function upstreamHeaders(headers: Headers): Headers {
  const copy = endToEnd(headers);
  for (const name of ["host", "content-length", "expect"]) copy.delete(name);
  for (const name of headers.keys()) if (name.startsWith(OWN_HEADERS)) copy.delete(name);
  // Otherwise fetch would decode the response and leave its encoding and length headers stale.
  copy.set("accept-encoding", "identity");
  return copy;
}

/** This machine, with or without a port. */
export const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

/** Whether a request comes by another name or from a web page, as in DNS rebinding. */
export function isForeign(request: Request, url: URL): boolean {
  const origin = request.headers.get("origin");
  return !LOOPBACK_HOST.test(request.headers.get("host") ?? url.host) ||
    (origin !== null && !LOOPBACK_HOST.test(URL.parse(origin)?.host ?? ""));
}
