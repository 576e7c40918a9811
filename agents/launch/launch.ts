import type { Mode } from "../../gateway/evidence/ledger.ts";
import { viaUrl } from "../../gateway/providers/via.ts";
import type { Route } from "../builders/builder.ts";
import { Kit } from "../native/kit.ts";
import { pluginFiles } from "../plugins/assets.ts";
import type { Profile } from "../profile.ts";
import { selfInvocation } from "../self.ts";
import {
  type Env,
  exemptLoopback,
  gatewayVariables,
  markLaunch,
  networkOf,
  ownUpstreams,
} from "./environment.ts";
import { type ExistingGateway, presentAt, templatesOf } from "./existing_gateway.ts";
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
}

/** Runs an agent behind an existing gateway, or else one of its own. */
export async function launch(
  profile: Profile,
  route: Route,
  { home, mode, cwd, existing }: LaunchOptions,
): Promise<Outcome> {
  const origin = { launch: crypto.randomUUID(), agent: profile.name, project: cwd };
  const upstreams = ownUpstreams(route.upstreams, route.env);
  const templates = existing && templatesOf(existing, origin);
  const { base_url, proxy_url, api_key } = templates ?? {};
  const work: Order["work"] = api_key && route.isInArguments
    ? { relay: { url: proxy_url!, key: api_key } }
    : base_url
    ? { existing: base_url }
    : { mode, upstreams };
  const { background, afterwards } = route;
  await using gateway = await startGateway(
    { origin, work, background, afterwards },
    { ...gatewayVariables(route.env), CAVEMAN_HOME: home },
  );

  const folder = new LaunchFolder(home, origin.launch);
  const { url } = gateway;
  const injection = await inject(profile, { ...templates, base_url: url }, folder.path, route.env);
  const asset = "asset" in profile.injection ? profile.injection.asset : profile.plugin?.asset;
  const chosen: Env = existing ? { CAVE_GATEWAY_URL: existing.url } : {};
  // A plugin puts its address in no variable, so the mark need not show a key to the model's shell.
  const marks = { ...markLaunch(asset && proxy_url || url, upstreams, route.env), ...chosen };
  const own = { CAVEMAN_HOME: home, ...chosen };
  const retrieves = mode !== "record";
  const kit = retrieves ? new Kit(home).refresh() : undefined;
  const caveman = kit && { ...selfInvocation(), skills: kit.skills, env: own };
  if (asset) folder.write(pluginFiles(asset, url, caveman));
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
      env: { ...own, ...existing?.team && networkOf(route.env) },
    },
  });
  folder.write(files);
  using mirror = retrieves && route.mirror ? folder.mirror(route.mirror) : undefined;

  const wiring = { args: [...injection.args, ...args], env: { ...env, ...mirror?.env } };
  const code = await runAgent(profile, wiring, gateway.serve);
  folder.settle();
  return { launch: origin.launch, code, warnings: folder.warnings() };
}
