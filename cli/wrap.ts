import { homedir } from "node:os";
import type { Unrouted } from "../agents/builders/builder.ts";
import { obstacleToExisting } from "../agents/launch/existing_gateway.ts";
import { launch } from "../agents/launch/launch.ts";
import { runAgent } from "../agents/launch/run_agent.ts";
import { Kit } from "../agents/native/kit.ts";
import { pastStandingGateway } from "../agents/native/record.ts";
import { isPlain, type Profile } from "../agents/profile.ts";
import { type Agent, AGENTS } from "../agents/registry.ts";
import type { TeamClient } from "../agents/team/client.ts";
import { messageOf } from "../engine/errors.ts";
import type { Mode, Totals } from "../gateway/evidence/ledger.ts";
import { reachExisting, usesExisting } from "./existing_gateway.ts";
import { openHome } from "./home.ts";
import { formatCount } from "./quantities.ts";
import { loadSettings, type Settings, warnOfIdlePixels } from "./settings.ts";
import { chosenTeam } from "./team_client.ts";
import { columns, printable, printLine, warn } from "./terminal.ts";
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
export async function wrap(
  agent: Agent,
  args: string[],
  mode?: Mode,
): Promise<number> {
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
  const isExisting = usesExisting(settings, team);
  const unrouted = isExisting && obstacleToExisting(route);
  if (unrouted) return runUnrouted({ unrouted });
  const existing = isExisting ? await reachExisting(settings, team) : undefined;
  if (!team) warnOfIdlePixels(settings);

  const { launch: id, code, warnings, refusals } = await launch(profile, route, {
    ...settings,
    cwd,
    existing,
  });
  const isRunning = route.background && code === 0;
  // A standing gateway cannot tell one launch's requests from another's.
  const summary = existing && (!team || isRunning)
    ? `This launch uses the gateway at ${existing.url}. See caveman status for the saving.`
    : isRunning
    ? "The gateway runs as long as the background session. See caveman status for the saving."
    : await totalsOf(id, settings, team).then(
      (totals) => totals.requests || !refusals.length ? summarise(totals, profile, settings) : "",
      messageOf,
    );
  warn(printable([summary, ...describeRefusals(refusals), ...warnings].join(" ")));
  return code;
}

async function totalsOf(launch: string, settings: Settings, team?: TeamClient): Promise<Totals> {
  if (team) return team.totals({ launch });
  // Loaded only now, so that the agent does not wait for it.
  const { openLedger } = await import("./state.ts");
  await using ledger = await openLedger(settings, warn);
  return await ledger.totals({ launch });
}

function describeRefusals(causes: string[]): string[] {
  if (!causes.length) return [];
  const requests = formatCount(causes.length, "request");
  const lead = causes.length > 1 ? ". The last" : "";
  return [`${requests} did not get through the team's gateway${lead}: ${causes.at(-1)}`];
}

function summarise(totals: Totals, profile: Profile, { mode }: Settings): string {
  const { savedTokens, session } = totals;
  if (totals.requests === 0) {
    return `No model traffic came through. If ${profile.title} did answer, one of its settings ` +
      "bypassed the gateway.";
  }
  const requests = formatCount(totals.requests, "request");
  if (mode === "record") return `Recorded ${requests} and changed nothing.`;

  const tokens = formatCount(Math.abs(savedTokens), "token");
  const saving = `${savedTokens < 0 ? "Added" : "Saved"} about ${tokens} (an estimate) over ` +
    `${requests}, with ${formatCount(totals.shortened, "result")} shortened.`;
  if (!session || !profile.resume_args) return saving;
  const resume = ["caveman", profile.name, ...profile.resume_args, session].join(" ");
  return `${saving} Resume with "${resume}"; resuming without caveman costs the cache once.`;
}
