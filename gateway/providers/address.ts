import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";

/** All of IPv6 that is handed out for use on the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Whether text is an IP address on the public internet. Anything that is no address is not. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

/** Whether an IP address is `range`, or lies in it. A range is an address or in CIDR notation. */
export function isWithin(text: string, range: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (ipaddr.isValid(range)) return String(ipaddr.process(range)) === String(address);
  if (!ipaddr.isValidCIDR(range)) return false;
  const cidr = ipaddr.parseCIDR(range);
  return cidr[0].kind() === address.kind() && address.match(cidr);
}

/** Every address of a host name. */
export async function addressesOf(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

/** Whether an allowlist names a host, alone or with its port. An IPv6 host comes in brackets. */
export function isListed(allowlist: readonly string[], host: string, port: number): boolean {
  return allowlist.includes(host) || allowlist.includes(`${host}:${port}`);
}
