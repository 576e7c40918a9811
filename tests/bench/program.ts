import assert from "node:assert/strict";
import { join } from "node:path";
import { type Invocation, RUNTIME_FLAGS, selfInvocation } from "../../agents/self.ts";
import { build } from "../e2e/roads/customer.ts";
import { type Cli, ROOT } from "../support/cli.ts";

/** The baseline for anything that starts a process. */
export function emptyProgram(cli: Cli): Invocation {
  return { command: Deno.execPath(), args: ["run", "--no-config", cli.write("empty.ts", "")] };
}

/** How to run Caveman from this checkout, and from the package, of which the binary is made too. */
export async function builds(cli: Cli): Promise<[string, (...args: string[]) => Invocation][]> {
  const stage = join(cli.dir, "stage"), command = Deno.execPath();
  await build(command, ["task", "stage", stage], { cwd: ROOT });
  const run = ["run", "--quiet", ...RUNTIME_FLAGS, join(stage, "main.js")];
  return [["package", (...args) => ({ command, args: [...run, ...args] })], [
    "checkout",
    selfInvocation,
  ]];
}

/** Runs a program to its end, which must be a success. */
export async function timed(cli: Cli, { command, args }: Invocation, input = "") {
  const options = { args, cwd: cli.dir, clearEnv: true, env: cli.env() };
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const start = performance.now();
  const child = new Deno.Command(command, { ...options, ...streams }).spawn();
  const fed = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ success, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const ms = performance.now() - start;
  assert.ok(success, new TextDecoder().decode(stderr));
  return { ms, output: new TextDecoder().decode(stdout) };
}
