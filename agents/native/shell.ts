import type { HookAgent } from "../../hooks/events.ts";
import type { Invocation } from "../self.ts";

/** One word for a POSIX shell. */
export function posixWord(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The launcher and its arguments, as a line for the shell in which this agent runs hooks. */
export function shellLine(
  agent: HookAgent,
  launcher: string,
  args: string[],
  os: string = Deno.build.os,
): string {
  if (os !== "windows") return [launcher, ...args].map(posixWord).join(" ");
  // Claude Code uses Git Bash. The other form means the same in cmd.exe and in PowerShell.
  if (agent === "claude") return shellLine(agent, launcher.replaceAll("\\", "/"), args, "posix");
  return `cmd /d /c call "${launcher}.cmd" ${args.join(" ")}`;
}

/** The launcher as an MCP server, which agents start with no shell. */
export function mcpServer(launcher: string): Invocation {
  const args = ["mcp", "--retrieve-only"];
  return Deno.build.os === "windows"
    ? { command: "cmd", args: ["/d", "/c", "call", `${launcher}.cmd`, ...args] }
    : { command: launcher, args };
}
