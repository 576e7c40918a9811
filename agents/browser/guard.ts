import { isIP } from "node:net";
import { CavemanError } from "../../engine/errors.ts";
import {
  addressesOf,
  isListed,
  isPublicAddress,
  isWithin,
} from "../../gateway/providers/address.ts";

/** Where an address lies. A page may reach the first two. */
export type Zone = "public" | "loopback" | "private";

/** Options of a {@linkcode Guard}. */
export interface GuardOptions {
  /** Hosts, `HOST:PORT` pairs, addresses and CIDR ranges that may be private. */
  allowlist?: readonly string[];
  /** Every address of a host name. */
  resolve?: (hostname: string) => Promise<string[]>;
  classify?: (address: string) => Zone;
  /** Connects to this address, with no further lookup. */
  dial?: (address: string, port: number) => Promise<Deno.Conn>;
}

/** Opens a page's connections, and only to addresses that it has checked. */
export class Guard {
  readonly #options: Required<GuardOptions>;
  /** Where each name led at first. A site that then moved to loopback could read what runs there. */
  readonly #zones = new Map<string, Zone>();

  /** By default it uses the system's resolver and the SSRF classifier. */
  constructor(options: GuardOptions = {}) {
    const { allowlist = [], resolve = resolveName, classify = zoneOf, dial = dialTcp } = options;
    this.#options = { allowlist, resolve, classify, dial };
  }

  /** A connection to a host. Rejects with a `CavemanError` that says why there is none. */
  async connect(host: string, port: number): Promise<Deno.Conn> {
    const addresses = await this.#admitted(host, port);
    // A machine with no IPv6 route is far more common than one with no IPv4 route.
    for (const address of addresses.toSorted((a, b) => isIP(a) - isIP(b))) {
      const connection = await this.#options.dial(address, port).catch(() => undefined);
      if (connection) return connection;
    }
    throw new CavemanError(`Nothing answers at ${host}:${port}. Check that its server is running.`);
  }

  async #admitted(host: string, port: number): Promise<string[]> {
    const { allowlist, resolve, classify } = this.#options;
    const addresses = isIP(host) ? [host] : await resolve(host).catch(() => []);
    if (!addresses.length) throw new CavemanError(`Cannot look up ${host}. Check the address.`);
    if (isListed(allowlist, isIP(host) === 6 ? `[${host}]` : host, port)) return addresses;
    const zones = addresses
      .filter((address) => !allowlist.some((range) => isWithin(address, range)))
      .map(classify);
    if (zones.includes("private")) {
      throw new CavemanError(`${host} is private. To allow it, add it to CAVE_SSRF_ALLOWLIST.`);
    }
    const first = this.#zones.get(host) ?? zones[0];
    if (zones.some((zone) => zone !== first)) {
      throw new CavemanError(`${host} leads both to the internet and to this machine: refused.`);
    }
    this.#zones.set(host, first);
    return addresses;
  }
}

function zoneOf(address: string): Zone {
  if (isWithin(address, "127.0.0.0/8") || isWithin(address, "::1")) return "loopback";
  return isPublicAddress(address) ? "public" : "private";
}

/** Browsers keep every name under `localhost` on loopback, whatever the resolver says. */
async function resolveName(hostname: string): Promise<string[]> {
  if (/(?:^|\.)localhost\.?$/.test(hostname)) return ["127.0.0.1", "::1"];
  return await addressesOf(hostname);
}

function dialTcp(hostname: string, port: number): Promise<Deno.Conn> {
  return Deno.connect({ hostname, port });
}
