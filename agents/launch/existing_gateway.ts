import { Buffer } from "node:buffer";
import type { Mode, Origin } from "../../gateway/evidence/ledger.ts";
import { viaUrl } from "../../gateway/providers/via.ts";
import { KEY_HEADER, withoutEnvelope } from "../../gateway/team/envelope.ts";
import { THINK_HEADER } from "../../gateway/team/think.ts";
import { isShowable } from "../builders/base_urls.ts";
import type { Route } from "../builders/builder.ts";
import { isLoopback } from "../team/address.ts";
import type { RelayTarget } from "../team/relay.ts";
import { type Env, isAt, ownUpstreams } from "./environment.ts";

/** A gateway that already runs, which a launch uses in place of its own. */
export interface ExistingGateway {
  url: string;
  team?: TeamLaunch;
}

/** What a launch tells a team's gateway. */
interface TeamLaunch {
  key: string;
  organisation: string;
  /** Without it, the gateway's own applies. */
  mode?: Mode;
  /** What the member's settings turn off, in base64url. */
  think?: string;
}

/** Where a launch's relay sends its requests. */
export function relayTarget(
  url: string,
  { key, mode, think }: TeamLaunch,
  origin: Origin,
): RelayTarget {
  const labels = Buffer.from(JSON.stringify({ ...origin, mode })).toString("base64url");
  return {
    url: `${url}/o/${labels}`,
    headers: { [KEY_HEADER]: key, ...think && { [THINK_HEADER]: think } },
  };
}

/** The upstreams, less any key in one that the user has pointed at the gateway themselves. */
export function withoutKeys(upstreams: Env, gateway: string): Env {
  return Object.fromEntries(
    Object.entries(upstreams).map(([name, url]) => {
      const path = pathAt(gateway, url);
      return [name, path === undefined ? url : gateway + path];
    }),
  );
}

/** Why a route that a launch's own gateway could serve cannot go through an existing one. */
export function obstacleToExisting({ isSigned, upstreams, env }: Route): string | undefined {
  if (isSigned) {
    return "only a launch's own gateway signs AWS requests. Set AWS_BEARER_TOKEN_BEDROCK, or " +
      "CAVE_GATEWAY_URL=off";
  }
  const [name] = Object.entries(ownUpstreams(upstreams, env))
    .find(([, url]) => !isShowable(url)) ?? [];
  if (name) {
    return `its ${name} base URL has a password or a query, which must stay on this machine`;
  }
}

/**
 * The address that an agent gets for its own upstream. `base` is the launch's at `gateway`. To a
 * gateway on another host, loopback would mean that host, so such an upstream is left as it is.
 */
export function presentAt(gateway: string, base: string, upstream: string): string {
  const path = pathAt(gateway, upstream);
  if (path !== undefined) return base + path;
  return isLoopback(upstream) && !isLoopback(gateway) ? upstream : viaUrl(base, upstream);
}

function pathAt(gateway: string, url: string): string | undefined {
  if (isAt(gateway, url)) return withoutEnvelope(url.slice(gateway.length));
}
