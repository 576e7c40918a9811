import assert from "node:assert/strict";
import type { Cli } from "../support/cli.ts";

/** Calls a hook as an agent does, and returns its `hookSpecificOutput`, if it printed any. */
export async function hook(cli: Cli, event: string, input: object, options = {}) {
  const stdin = JSON.stringify({ session_id: "one", ...input });
  const { code, stdout } = await cli.run(["hook", ...event.split(" ")], { stdin, ...options });
  assert.equal(code, 0);
  return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
}

/** What the prompt hook adds to a prompt. */
export async function added(cli: Cli, prompt: string, input = {}) {
  return (await hook(cli, "prompt", { prompt, ...input }))?.additionalContext;
}

/** What the statusline shows for a session. */
export async function statusline(cli: Cli, session = "one", args: string[] = []) {
  const stdin = JSON.stringify({ session_id: session });
  return (await cli.run(["hook", "statusline", ...args], { stdin })).stdout;
}
