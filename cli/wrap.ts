import { homedir } from "node:os";
import type { Unrouted } from "../agents/builders/builder.ts";
import { obstacleToExisting } from "../agents/launch/existing_gateway.ts";
import { launch } from "../agents/launch/launch.ts";
import { runAgent } from "../agents/launch/run_agent.ts";
import { Kit } from "../agents/native/kit.ts";
import { pastStandingGateway } from "../agents/native/record.ts";
import { isPlain } from "../agents/profile.ts";
import { type Agent, AGENTS } from "../agents/registry.ts";
import type { Mode } from "../gateway/evidence/ledger.ts";
import { reachExisting, usesExisting } from "./existing_gateway.ts";
import { exitLine } from "./exit_line.ts";
import { openHome } from "./home.ts";
import { loadSettings, warnOfIdlePixels } from "./settings.ts";
import { chosenTeam } from "./team_client.ts";
import { columns, printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";
import { loadUserAgent, userAgentNames } from "./user_agents.ts";

/** The options that `wrap` and `run` share. */
export const syntax = {
  options: {
    "--off": "change nothing, and only count",
    "--pixel": "also show large results as images, to the models in think.pixel.models",
    "-h, --help": "show this help",
  },
};

/** The help for those options. */
export const OPTIONS_HELP = `Options:\n${columns(Object.entries(syntax.options), "  ")}`;

/** A user is waiting, for the agent to start or for their prompt to return. */
const TEAM_ANSWER_MS = 10_000;
const NAMES = AGENTS.map(({ profile }) => profile.name).join(", ");
const HELP = `Usage: caveman wrap [--off|--pixel] AGENT [args]

Launch an agent behind its own gateway. Everything after AGENT goes to the agent.

Agents: ${NAMES}

${OPTIONS_HELP}`;

/** `caveman wrap`. */
export async function run(words: string[]): Promise<number> {
  const { mode, rest: [name, ...args] } = takeMode(words);
  if (name === "--help" || name === "-h") return printLine(HELP).then(() => 0);
  return wrap(await findAgent(name), args, mode);
}

/** The mode that a leading `--off` or `--pixel` asks for, and the words after it. */
export function takeMode(words: string[]): { mode?: Mode; rest: string[] } {
  const mode = words[0] === "--off" ? "record" : words[0] === "--pixel" ? "pixel" : undefined;
  return { mode, rest: words.slice(mode ? 1 : 0) };
}

async function findAgent(name: string): Promise<Agent> {
  const builtIn = AGENTS.find(({ profile }) => profile.name === name);
  if (builtIn) return builtIn;
  const home = openHome();
  const added = userAgentNames(home);
  if (added.includes(name)) return await loadUserAgent(home, name);
  const cause = name ? `"${name}" is not an agent or a command` : "No agent was named";
  const names = [NAMES, ...added].join(", ");
  throw new UsageError(`${cause}. The agents are: ${names}. See caveman --help.`);
}

/** Launches an agent, reports on the launch, and resolves to the agent's exit code. */
export async function wrap(agent: Agent, args: string[], mode?: Mode): Promise<number> {
  const { profile } = agent;
  if (isPlain(profile, args)) return runAgent(profile, { args });

  const settings = await loadSettings({ mode });
  const cwd = Deno.cwd();
  const build = (await agent.load?.())?.build ??
    (await import("../agents/builders/declarative.ts")).declarative(profile);
  const route = build({
    args,
    cwd,
    env: pastStandingGateway(Deno.env.toObject(), settings.home, settings.upstreams),
    routesOrganisations: settings.routesOrganisations,
    userHome: homedir(),
    terminal: Deno.stdout.isTerminal(),
  });
  const runUnrouted = (route: Unrouted): Promise<number> => {
    const hooked = settings.mode !== "record" && route.hooked?.(new Kit(settings.home).refresh());
    const how = hooked ? "with Caveman's hooks only" : "without Caveman";
    warn(`${profile.title} runs ${how}: ${route.unrouted}.`);
    // A native setup's command hook must stand down too.
    const env = mode === "record" ? { CAVEMAN_MODE: mode } : undefined;
    return runAgent(profile, { args: hooked || args, env });
  };
  if ("unrouted" in route) return runUnrouted(route);

  const team = chosenTeam(settings, { env: route.env, timeoutMs: TEAM_ANSWER_MS });
  // Only a launch's own gateway or relay checks keys.
  const isExisting = usesExisting(settings, team) && Boolean(team || !route.keyCheck);
  const unrouted = isExisting && obstacleToExisting(route);
  if (unrouted) return runUnrouted({ unrouted });
  const existing = isExisting ? await reachExisting(settings, team) : undefined;
  if (!team) warnOfIdlePixels(settings);

  const outcome = await launch(profile, route, { ...settings, cwd, existing });
  const isRunning = !!route.background && outcome.code === 0;
  warn(await exitLine(outcome, { profile, settings, team, existing, isRunning }));
  return outcome.code;
}
