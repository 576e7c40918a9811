import { CavemanError } from "../../engine/errors.ts";

/** Environment variables. */
export type Env = Record<string, string>;

/** What decides how a request leaves the machine. The gateway takes these over from the agent. */
export const NETWORK_VARIABLES = [
  ...["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
  "NODE_EXTRA_CA_CERTS",
];

/** Tells a nested launch which address is the outer gateway, and what stands behind it. */
const OUTER_URL = "CAVEMAN_OUTER_URL";
const OUTER_UPSTREAMS = "CAVEMAN_OUTER_UPSTREAMS";

/** The network variables that `env` sets. */
export function networkOf(env: Env): Env {
  const names = NETWORK_VARIABLES.filter((name) => name in env);
  return Object.fromEntries(names.map((name) => [name, String(env[name])]));
}

/** Both spellings of the user's proxy exemptions, with the gateway's host added. */
export function exemptLoopback({ NO_PROXY, no_proxy }: Env): Env {
  const extend = (list = "") => {
    // A star exempts everything only while it stands alone.
    if (list === "*") return list;
    return [...new Set([...list.split(",").filter(Boolean), "127.0.0.1"])].join(",");
  };
  return { NO_PROXY: extend(NO_PROXY || no_proxy), no_proxy: extend(no_proxy || NO_PROXY) };
}

/** The variables from which {@linkcode ownUpstreams} sees through this launch's gateway. */
export function markLaunch(url: string, upstreams: Env): Env {
  return { [OUTER_URL]: url, [OUTER_UPSTREAMS]: new URLSearchParams(upstreams).toString() };
}

/** Checks the upstreams, and replaces an outer launch's gateway with what stands behind it. */
export function ownUpstreams(upstreams: Env, env: Env): Env {
  const outer = new URLSearchParams(env[OUTER_UPSTREAMS]);
  const own: Env = {};
  for (const [name, given] of Object.entries(upstreams)) {
    const url = env[OUTER_URL] && `${given}`.startsWith(env[OUTER_URL]) ? outer.get(name) : given;
    if (url === null) continue;
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
      throw new CavemanError(
        `The agent's base URL for ${name} is not a web address. Start it with https:// or http://.`,
      );
    }
    own[name] = url;
  }
  return own;
}
