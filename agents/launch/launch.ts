import type { Mode } from "../../gateway/evidence/ledger.ts";
import { viaUrl } from "../../gateway/providers/via.ts";
import type { Route } from "../builders/builder.ts";
import { Kit } from "../native/kit.ts";
import { pluginFiles } from "../plugins/assets.ts";
import type { Profile } from "../profile.ts";
import { selfInvocation } from "../self.ts";
import { isLoopback } from "../team/address.ts";
import {
  type Env,
  exemptLoopback,
  gatewayVariables,
  markLaunch,
  networkOf,
  ownUpstreams,
} from "./environment.ts";
import { type ExistingGateway, presentAt, relayTarget, withoutKeys } from "./existing_gateway.ts";
import { LaunchFolder } from "./folder.ts";
import { type Order, startGateway } from "./gateway_process.ts";
import { inject } from "./inject.ts";
import { runAgent } from "./run_agent.ts";

/** Options of {@linkcode launch}. */
export interface LaunchOptions {
  home: string;
  mode: Mode;
  cwd: string;
  existing?: ExistingGateway;
}

/** How a launch ended. */
export interface Outcome {
  /** The launch's id in the ledger. */
  launch: string;
  code: number;
  /** What the gateway had to say meanwhile. */
  warnings: string[];
  /** The cause, for each request that did not get through a team's gateway. */
  refusals: string[];
}

/** What `{{cave_api_key}}` gives an agent that insists on a key. The relay sends the real one. */
const STAND_IN_KEY = "added-by-caveman";

/** Runs an agent behind an existing gateway, or else one of its own. */
export async function launch(
  profile: Profile,
  route: Route,
  { home, mode, cwd, existing }: LaunchOptions,
): Promise<Outcome> {
  const origin = { launch: crypto.randomUUID(), agent: profile.name, project: cwd };
  const given = ownUpstreams(route.upstreams, route.env);
  const upstreams = existing ? withoutKeys(given, existing.url) : given;
  const team = existing?.team;
  const work: Order["work"] = !existing
    ? { mode, upstreams }
    : team
    ? { relay: relayTarget(existing.url, team, origin) }
    : { existing: existing.url };
  const { keyCheck, background, afterwards } = route;
  await using gateway = await startGateway(
    { origin, work, keyCheck, background, afterwards },
    { ...gatewayVariables(route.env), CAVEMAN_HOME: home },
  );

  const folder = new LaunchFolder(home, origin.launch);
  const { url } = gateway;
  const managed = team && { api_key: STAND_IN_KEY, org_id: team.organisation };
  const injection = await inject(profile, { ...managed, base_url: url }, folder.path, route.env);
  const asset = "asset" in profile.injection ? profile.injection.asset : profile.plugin?.asset;
  const chosen: Env = existing ? { CAVE_GATEWAY_URL: existing.url } : {};
  const marks = { ...markLaunch(url, upstreams, route.env), ...chosen };
  const own = { CAVEMAN_HOME: home, ...chosen };
  const retrieves = mode !== "record";
  const kit = retrieves ? new Kit(home).refresh() : undefined;
  const caveman = kit && { ...selfInvocation(), skills: kit.skills, env: own };
  const isRemote = !!existing && !isLoopback(existing.url);
  if (asset) folder.write(pluginFiles(asset, url, isRemote, caveman));
  const present = (upstream: string): string =>
    existing ? presentAt(existing.url, url, upstream) : viaUrl(url, upstream);
  // In record mode the server only holds the lease, so that the model's tools stay as they are.
  const tools = retrieves ? "--retrieve-only" : "--no-tools";
  const { args, env, files } = route.wire({
    folder: folder.path,
    url,
    present,
    presented: Object.fromEntries(
      Object.entries(existing ? upstreams : {}).map(([name, each]) => [name, present(each)]),
    ),
    exemptions: exemptLoopback(route.env, url),
    retrieves,
    kit,
    env: { ...injection.variables, ...marks },
    injected: { ...injection.wiring, env: { ...injection.wiring.env, ...marks } },
    mcp: {
      ...selfInvocation("mcp", tools, "--lease", folder.lease),
      // Some agents hand a server few of their variables.
      env: { ...own, ...team && networkOf(route.env) },
    },
  });
  folder.write(files);
  using mirror = retrieves && route.mirror ? folder.mirror(route.mirror) : undefined;

  const wiring = { args: [...injection.args, ...args], env: { ...env, ...mirror?.env } };
  const code = await runAgent(profile, wiring, gateway.serve);
  folder.settle();
  return { launch: origin.launch, code, warnings: folder.warnings(), refusals: folder.refusals() };
}
