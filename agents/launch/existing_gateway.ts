import { Buffer } from "node:buffer";
import type { Mode, Origin } from "../../gateway/evidence/ledger.ts";
import { viaUrl } from "../../gateway/providers/via.ts";
import { isPresentable } from "../builders/base_urls.ts";
import type { Route } from "../builders/builder.ts";
import { ENVELOPE, isLoopback } from "../team/address.ts";
import { ownUpstreams } from "./environment.ts";
import type { Gateway } from "./inject.ts";

/** A gateway that already runs, which a launch uses in place of its own. */
export interface ExistingGateway {
  url: string;
  /** Only for a team's. Without `mode`, the gateway's own applies. */
  team?: { key: string; organisation: string; mode?: Mode };
}

/** The values of a profile's templates. `proxy_url` names the launch, and holds no key. */
export function templatesOf({ url, team }: ExistingGateway, origin: Origin): Gateway {
  if (!team) return { base_url: url };
  const labels = Buffer.from(JSON.stringify({ ...origin, mode: team.mode })).toString("base64url");
  return {
    base_url: `${url}/k/${team.key}/o/${labels}`,
    proxy_url: `${url}/o/${labels}`,
    api_key: team.key,
    org_id: team.organisation,
  };
}

/** Why a route that a launch's own gateway could serve cannot go through an existing one. */
export function obstacleToExisting({ isSigned, upstreams, env }: Route): string | undefined {
  if (isSigned) {
    return "only a launch's own gateway signs AWS requests. Set AWS_BEARER_TOKEN_BEDROCK, or " +
      "CAVE_GATEWAY_URL=off";
  }
  const [name] = Object.entries(ownUpstreams(upstreams, env))
    .find(([, url]) => !isPresentable(url) || url.includes("?")) ?? [];
  if (name) {
    return `its ${name} base URL has a password or a query, which must stay on this machine`;
  }
}

/**
 * The address that an agent gets for its own upstream. `base` is the launch's at `gateway`. To a
 * gateway on another host, loopback would mean that host, so such an upstream is left as it is.
 */
export function presentAt(gateway: string, base: string, upstream: string): string {
  if (`${upstream}/`.startsWith(`${gateway}/`)) {
    return base + upstream.slice(gateway.length).replace(ENVELOPE, "");
  }
  return isLoopback(upstream) && !isLoopback(gateway) ? upstream : viaUrl(base, upstream);
}
