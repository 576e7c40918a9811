import { Refusal } from "./refusal.ts";

/** The address at a gateway that stands for an upstream URL, with its path and query. */
export function viaUrl(gateway: string, upstream: string | URL): string {
  const { protocol, host, pathname, search } = new URL(upstream);
  const path = pathname === "/" ? "" : pathname;
  return `${gateway.replace(/\/$/, "")}/via/${protocol.slice(0, -1)}/${host}${path}${search}`;
}

/** The upstream URL that a path under `/via` presents. */
export function presentedUrl(path: string, query: string): URL {
  const match = /^\/via\/(https?)\/([^/@]+)(\/.*|)$/.exec(path);
  // Some clients escape the colon and brackets of a host.
  const host = match?.[2].replace(/%(3a|5b|5d)/gi, decodeURIComponent);
  const url = match && URL.parse(`${match[1]}://${host}${match[3]}${query}`);
  if (url) return url;
  throw new Refusal(400, "write an upstream as /via/https/HOST[:PORT]/PATH.");
}
