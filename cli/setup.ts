import { installedVersion } from "../agents/launch/program.ts";
import type { Profile } from "../agents/profile.ts";
import { AGENTS } from "../agents/registry.ts";
import { STALE_AFTER_DAYS, verificationOf } from "../agents/verification.ts";
import { messageOf } from "../engine/errors.ts";
import { type Syntax, withArgs } from "./args.ts";
import { openHome } from "./home.ts";
import type { NativeOptions } from "./setup_native.ts";
import { columns, printJson, printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";
import { loadUserAgent, userAgentNames } from "./user_agents.ts";

export const syntax: Syntax = {
  name: "setup",
  description: "List each agent and how it is wrapped, or install Caveman into one for good.",
  options: {
    "--json": "print the list as JSON",
    "--agent-native <agent>": "install the hooks, skills and MCP server into claude or codex",
    "--route": "also send its requests through the standing gateway, for the full saving",
    "--remove": "take out what was installed",
    "--dry-run": "show the diff, and write nothing",
  },
};

const NOTES = {
  unverified: "unverified: built from the agent's documentation, and never run.",
  stale: `stale: last tested over ${STALE_AFTER_DAYS} days ago. It still launches.`,
  noWayBack:
    "With no way back, nothing is left out. Aider has no tool results: it is only measured.",
};

/** `caveman setup`. */
export function run(args: string[]): Promise<number> {
  return withArgs<NativeOptions & { json?: boolean }>(syntax, args, async ({ json, ...native }) => {
    if (Object.keys(native).length) {
      if (json) throw new UsageError("--json is only for the list of agents. Drop it.");
      return (await import("./setup_native.ts")).setUpNatively(native);
    }
    const agents = await Promise.all((await allProfiles()).map(describe));
    if (json) return printJson({ agents });
    const rows = agents.map(({ name, installed, tested, verification, ...how }) => [
      name,
      installed ?? "no",
      verification === "stale" ? `${tested} (stale)` : tested ?? verification,
      how.routing,
      how.wayBack ?? "none",
      how.hooks ?? "none",
    ]);
    await printLine([
      columns([["Agent", "Installed", "Tested", "Routing", "Way back", "Hooks"], ...rows]),
      "",
      NOTES.unverified,
      ...agents.some(({ verification }) => verification === "stale") ? [NOTES.stale] : [],
      NOTES.noWayBack,
      "Launch one with: caveman AGENT",
    ].join("\n"));
  });
}

/** A broken profile of the user's is reported, and hides no other. */
async function allProfiles(): Promise<Profile[]> {
  const home = openHome();
  const agents = [...AGENTS];
  for (const name of userAgentNames(home)) {
    await loadUserAgent(home, name).then((agent) => agents.push(agent), (e) => warn(messageOf(e)));
  }
  return agents.map(({ profile }) => profile);
}

async function describe(profile: Profile) {
  return {
    name: profile.name,
    installed: await installedVersion(profile.executable) ?? null,
    tested: profile.tested_agent_version,
    verification: verificationOf(profile, Date.now()),
    verifiedAt: profile.last_verified_at,
    routing: profile.injection.method,
    wayBack: profile.retrieval ?? null,
    hooks: profile.hooks?.method ?? null,
  };
}
