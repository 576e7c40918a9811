import type { Syntax } from "./args.ts";

/** What a command's file exports. */
export interface CommandModule {
  /** Runs the command on the arguments after its name, and resolves to the exit code. */
  run(args: string[]): Promise<number>;
  /** What the shell completes after its name. */
  syntax?: Pick<Syntax, "options" | "choices">;
}

/** A command's loader, and its line in the help. One without a summary is not listed. */
export type Command = [load: () => Promise<CommandModule>, summary?: string];

/** Every command, by the words that the user types. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  "wrap": [() => import("./wrap.ts"), "Launch an agent behind its own gateway"],
  "run": [() => import("./run.ts"), "Run any program behind its own gateway"],
  "setup": [() => import("./setup.ts"), "List the agents, or install Caveman into one"],
  "launch-gateway": [() => import("./launch_gateway.ts")],
  "start": [() => import("./start.ts"), "Run a standing gateway on loopback"],
  "status": [() => import("./status.ts"), "Show the mode, the store and what was saved"],
  "stats": [() => import("./stats.ts"), "Show spend and savings, by day, agent and more"],
  "plan": [() => import("./plan.ts"), "Replay past sessions, and rank what would save most"],
  "score": [() => import("./score.ts"), "Show how efficiently tokens are spent"],
  "show": [() => import("./show.ts"), "Show a view beside its original"],
  "dashboard": [() => import("./dashboard.ts"), "Chart spend and savings on a local page"],
  "config": [() => import("./config.ts"), "List, read and change settings"],
  "prune": [() => import("./prune.ts"), "Remove originals that have not been used lately"],
  "login": [() => import("./login.ts"), "Save your key to a team's gateway"],
  "mcp": [() => import("./mcp.ts"), "Serve the MCP tools on stdin and stdout"],
  "browse": [() => import("./browse.ts"), "Print a web page as a short accessibility tree"],
  "shrink": [() => import("./shrink.ts"), "Run a command, and print the view of its output"],
  "hook post-tool": [() => import("./hook_post_tool.ts")],
  "hook": [() => import("./hook.ts"), "Answer an agent's event; agents call this"],
  "team": [() => import("./team.ts"), "Manage a team gateway's members, keys and policy"],
  "completions": [() => import("./completions.ts"), "Print a shell's completion script"],
  "tools compress": [() => import("./tools/compress.ts"), "Print the view of a file or stdin"],
  "tools retrieve": [() => import("./tools/retrieve.ts"), "Print an original, or a part of it"],
  "tools toon": [() => import("./tools/toon.ts"), "Convert JSON to TOON, or back"],
  "tools pixel": [() => import("./tools/pixel.ts"), "Draw a text on PNG pages"],
  "tools pack": [() => import("./tools/pack.ts"), "Pack what matters of some files into a budget"],
  "tools remember": [() => import("./tools/remember.ts"), "Save, list or forget a project's notes"],
  "tools rewrite": [() => import("./tools/rewrite.ts"), "Replace a memory file with a shorter one"],
};
