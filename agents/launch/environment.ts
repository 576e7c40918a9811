import { CavemanError } from "../../engine/errors.ts";
import { LOOPBACK_HOST } from "../../gateway/headers.ts";
import { presentedUrl } from "../../gateway/providers/via.ts";

/** Environment variables. */
export type Env = Record<string, string>;

/** What decides how a request leaves the machine. The gateway takes these over from the agent. */
export const NETWORK_VARIABLES = [
  ...["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
  "NODE_EXTRA_CA_CERTS",
];

/** Tells a nested launch the outer gateways, and what stands behind each. Spaces separate them. */
const OUTER_URL = "CAVEMAN_OUTER_URL";
const OUTER_UPSTREAMS = "CAVEMAN_OUTER_UPSTREAMS";

/** What the gateway needs of the agent's variables: the network's, and AWS's to sign requests. */
export function gatewayVariables(env: Env): Env {
  const aws = Object.keys(env).filter((name) => name.startsWith("AWS_"));
  return { ...networkOf(env), ...Object.fromEntries(aws.map((name) => [name, String(env[name])])) };
}

/** The network's variables alone. */
export function networkOf(env: Env): Env {
  const names = NETWORK_VARIABLES.filter((name) => name in env);
  return Object.fromEntries(names.map((name) => [name, String(env[name])]));
}

/** Both spellings of the user's proxy exemptions, with loopback added as the gateway spells it. */
export function exemptLoopback({ NO_PROXY, no_proxy }: Env, gateway = ""): Env {
  const host = URL.parse(gateway)?.hostname ?? "";
  const ours = LOOPBACK_HOST.test(host) ? host.replace(/[[\]]/g, "") : "127.0.0.1";
  const extend = (list = "") => {
    // A star exempts everything only while it stands alone.
    if (list === "*") return list;
    return [...new Set([...list.split(",").filter(Boolean), ours])].join(",");
  };
  return { NO_PROXY: extend(NO_PROXY || no_proxy), no_proxy: extend(no_proxy || NO_PROXY) };
}

/** The variables from which a nested launch sees through this one, and those around it. */
export function markLaunch(url: string, upstreams: Env, env: Env): Env {
  const add = (name: string, item: string) => name in env ? `${item} ${env[name]}` : item;
  return {
    [OUTER_URL]: add(OUTER_URL, url),
    [OUTER_UPSTREAMS]: add(OUTER_UPSTREAMS, new URLSearchParams(upstreams).toString()),
  };
}

/** Whether a URL is a gateway's address, or a path under it. */
export function isAt(gateway: string, url: string): boolean {
  return `${url}/`.startsWith(`${gateway}/`);
}

/** If a URL is at an outer launch's gateway: its path there, and that gateway's upstreams. */
export function outerLaunch(url: string, env: Env): { path: string; upstreams: Env } | undefined {
  const gateways = env[OUTER_URL]?.split(" ") ?? [];
  const at = gateways.findIndex((gateway) => gateway && isAt(gateway, url));
  if (at < 0) return undefined;
  const upstreams = Object.fromEntries(new URLSearchParams(env[OUTER_UPSTREAMS]?.split(" ")[at]));
  return { path: url.slice(gateways[at].length), upstreams };
}

/** The URL itself or, at an outer gateway, what stands behind it. Nothing means the default. */
export function seeThrough(url: string, name: string, env: Env): string | undefined {
  const outer = outerLaunch(url, env);
  if (!outer) return url;
  const { path, upstreams } = outer;
  if (path.startsWith("/via/")) return presentedUrl(path, "").href;
  return upstreams[path.split("/")[1]] ?? upstreams[name];
}

/** Whether a base URL is one that the gateway can send requests to. */
export function isWebAddress(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? "");
}

/** Checks the upstreams, and replaces an outer launch's gateway with what stands behind it. */
export function ownUpstreams(upstreams: Env, env: Env): Env {
  const own: Env = {};
  for (const [name, given] of Object.entries(upstreams)) {
    const url = seeThrough(`${given}`, name, env);
    if (url === undefined) continue;
    if (!isWebAddress(url)) {
      throw new CavemanError(
        `The agent's base URL for ${name} is not a web address. Start it with https:// or http://.`,
      );
    }
    own[name] = url;
  }
  return own;
}
