/** What a command may keep, besides reading files and the environment. */
type Permission = "write" | "net" | "run";

/** `team` is the network, once a login to a team's gateway is saved. */
type Needs = readonly (Permission | "team")[];

const FILES: Needs = ["write"];
const TEAM: Needs = ["write", "team"];
const NETWORK: Needs = ["write", "net"];
const ALL: Needs = ["write", "net", "run"];

/** What each command keeps. One that is not here keeps nothing. */
const NEEDS: Readonly<Record<string, Needs | ((args: string[]) => Needs)>> = {
  "wrap": ALL,
  "run": ALL,
  "setup": ALL,
  // A gateway may run the `credential_process` of an AWS profile.
  "launch-gateway": ALL,
  "start": ALL,
  "status": TEAM,
  "stats": TEAM,
  "plan": TEAM,
  "score": TEAM,
  "show": TEAM,
  "dashboard": NETWORK,
  "config": FILES,
  "prune": FILES,
  "login": NETWORK,
  "mcp": (args) => args.includes("--browser") ? ALL : TEAM,
  "browse": ALL,
  "shrink": ["write", "run"],
  "hook post-tool": FILES,
  "hook": hookNeeds,
  "team": ["net"],
  "tools compress": FILES,
  "tools retrieve": TEAM,
  "tools toon": [],
  "tools pixel": FILES,
  "tools pack": TEAM,
  "tools remember": FILES,
  "tools rewrite": FILES,
  "completions": [],
};

/** Gives up, for the life of this process, every permission that the command does not need. */
export async function confine(command: string, args: string[]): Promise<void> {
  const row = NEEDS[command] ?? [];
  const kept = new Set<string>(typeof row === "function" ? row(args) : row);
  if (kept.has("team") && await isInTeam()) kept.add("net");
  // Only `deno run -A` grants `ffi`, which could do all of the others.
  for (const name of ["write", "net", "run", "ffi"] as const) {
    if (!kept.has(name)) Deno.permissions.revokeSync({ name });
  }
}

/** A user waits for a hook, so this reads no file. */
function hookNeeds(args: string[]): Needs {
  if (args.includes("--start-gateway")) return ALL;
  const chains = args.some((arg) => arg.startsWith("--then"));
  return [...Deno.env.get("CAVE_GATEWAY_URL") ? NETWORK : FILES, ...chains ? ["run" as const] : []];
}

async function isInTeam(): Promise<boolean> {
  const { hasLogin } = await import("../agents/team/logins.ts");
  return hasLogin((await import("./home.ts")).openHome());
}
