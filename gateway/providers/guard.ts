import { isIP } from "node:net";
import { addressesOf, isListed, isPublicAddress, isWithin } from "./address.ts";
import { dialPinned } from "./dial.ts";
import type { Outgoing, Send } from "./outgoing.ts";
import { Refusal } from "./refusal.ts";

/** Options of {@linkcode admit}. */
export interface GuardOptions {
  /** Hosts, `HOST:PORT` pairs, addresses and CIDR ranges that may be private or plain http. */
  allowlist?: readonly string[];
  /** Every address of a host name. */
  resolve?: (hostname: string) => Promise<string[]>;
  /** Sends a request to this address, with no further lookup. */
  dial?: (address: string, url: URL, request: Outgoing) => Promise<Response>;
}

const FIX = "Name it with --upstream NAME=URL, or add it to CAVE_SSRF_ALLOWLIST.";

/**
 * The SSRF guard. Checks an upstream that nobody vouched for, and returns a sender that is pinned
 * to the addresses that were checked. Throws a {@linkcode Refusal}.
 */
export async function admit(url: URL, options: GuardOptions = {}): Promise<Send> {
  const { allowlist = [], resolve = addressesOf, dial = dialPinned } = options;
  const hostname = url.hostname.replace(/^\[|\]$/g, "");
  const secure = url.protocol === "https:";
  const listed = isListed(allowlist, url.hostname, Number(url.port || (secure ? 443 : 80)));
  const refusal = new Refusal(403, `${url.host} is not a public https host. ${FIX}`);
  if (!secure && !allowlist.length) throw refusal;

  const addresses = isIP(hostname) ? [hostname] : await resolve(hostname).catch(() => []);
  if (!addresses.length) {
    throw new Refusal(502, `cannot look up ${hostname}. Check it, or name it with --upstream.`);
  }
  const isAllowed = (address: string): boolean =>
    (secure && isPublicAddress(address)) || allowlist.some((range) => isWithin(address, range));
  if (!listed && !addresses.every(isAllowed)) throw refusal;
  // A machine with no IPv6 route is far more common than one with no IPv4 route.
  const address = addresses.find((each) => isIP(each) === 4) ?? addresses[0];
  return (url, request) => dial(address, url, request);
}
