import type { Mode } from "../../gateway/evidence/ledger.ts";
import type { Route } from "../builders/builder.ts";
import { Kit } from "../native/kit.ts";
import { pluginFiles } from "../plugins/assets.ts";
import type { Profile } from "../profile.ts";
import { selfInvocation } from "../self.ts";
import { gatewayVariables, markLaunch, ownUpstreams } from "./environment.ts";
import { LaunchFolder } from "./folder.ts";
import { startGateway } from "./gateway_process.ts";
import { inject } from "./inject.ts";
import { runAgent } from "./run_agent.ts";

/** How a launch ended. */
export interface Outcome {
  /** The launch's id in the ledger. */
  launch: string;
  code: number;
  /** What the gateway had to say meanwhile. */
  warnings: string[];
}

/** Runs an agent behind a gateway of its own. */
export async function launch(
  profile: Profile,
  route: Route,
  { home, mode, cwd }: { home: string; mode: Mode; cwd: string },
): Promise<Outcome> {
  const origin = { launch: crypto.randomUUID(), agent: profile.name, project: cwd };
  const upstreams = ownUpstreams(route.upstreams, route.env);
  const { background, afterwards } = route;
  await using gateway = await startGateway(
    { origin, mode, upstreams, background, afterwards },
    { ...gatewayVariables(route.env), CAVEMAN_HOME: home },
  );

  const folder = new LaunchFolder(home, origin.launch);
  const { url } = gateway;
  const injection = await inject(profile, { base_url: url }, folder.path, route.env);
  const marks = markLaunch(url, upstreams, route.env);
  const retrieves = mode !== "record";
  const asset = "asset" in profile.injection ? profile.injection.asset : profile.plugin?.asset;
  const kit = retrieves ? new Kit(home).refresh() : undefined;
  const caveman = kit && { ...selfInvocation(), skills: kit.skills, env: { CAVEMAN_HOME: home } };
  if (asset) folder.write(pluginFiles(asset, url, caveman));
  // In record mode the server only holds the lease, so that the model's tools stay as they are.
  const tools = retrieves ? "--retrieve-only" : "--no-tools";
  const { args, env, files } = route.wire({
    folder: folder.path,
    url,
    retrieves,
    kit,
    env: { ...injection.variables, ...marks },
    injected: { ...injection.wiring, env: { ...injection.wiring.env, ...marks } },
    mcp: { ...selfInvocation("mcp", tools, "--lease", folder.lease), env: { CAVEMAN_HOME: home } },
  });
  folder.write(files);
  using mirror = retrieves && route.mirror ? folder.mirror(route.mirror) : undefined;

  const wiring = { args: [...injection.args, ...args], env: { ...env, ...mirror?.env } };
  const code = await runAgent(profile, wiring, gateway.serve);
  folder.settle();
  return { launch: origin.launch, code, warnings: folder.warnings() };
}
