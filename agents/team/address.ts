import { LOOPBACK_HOST } from "../../gateway/headers.ts";

/** Completes "It must be …". */
export const GATEWAY_URL_RULE =
  "an https URL, or an http one on this machine, with no password, query or key in it";

/** The one spelling of a gateway's address, or `undefined` if no key may be sent there. */
export function gatewayUrl(text: string): string | undefined {
  const url = URL.parse(text);
  if (!url || url.username || url.password || url.search || /\/k\//.test(url.pathname)) return;
  if (url.protocol !== "https:" && !(url.protocol === "http:" && isLoopback(text))) return;
  // Agents are told to keep this spelling from their proxy.
  if (url.protocol === "http:" && url.hostname === "localhost") url.hostname = "127.0.0.1";
  return url.origin + url.pathname.split("/").filter(Boolean).map((part) => `/${part}`).join("");
}

/** Whether a URL is on this machine. */
export function isLoopback(url: string): boolean {
  return LOOPBACK_HOST.test(new URL(url).host);
}
