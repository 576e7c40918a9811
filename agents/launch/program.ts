import { readFileSync, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import { windowsInvocation } from "./windows.ts";

/** Python and Node agents take seconds to start, and `setup` starts them all at once. */
const VERSION_TIMEOUT_MS = 15_000;

/** Starts a program from PATH, with no shell. Returns nothing if there is no such program. */
export function startProgram(
  command: string,
  options: Deno.CommandOptions,
): Deno.ChildProcess | undefined {
  const wanted = { command, args: options.args ?? [] };
  const found = Deno.build.os !== "windows" ? wanted : windowsInvocation(wanted, {
    env: Deno.env.toObject(),
    isFile: (path) => !!statSync(path, { throwIfNoEntry: false })?.isFile(),
    readText: (path) => readFileSync(path, "utf8"),
  });
  try {
    return found && new Deno.Command(found.command, { ...options, ...found }).spawn();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** What a program says to `--version`: `unknown` if it gives none, and nothing if it is missing. */
export async function installedVersion(command: string): Promise<string | undefined> {
  try {
    const signal = AbortSignal.timeout(VERSION_TIMEOUT_MS);
    const io = { stdin: "null", stdout: "piped", stderr: "null" } as const;
    const child = startProgram(command, { args: ["--version"], signal, ...io });
    if (!child) return undefined;
    // The signal also ends the reading, as a program's own children may hold its output open.
    const output = await text(child.stdout.pipeThrough(new TransformStream(), { signal }));
    return /\d+\.\d+[\w.+-]*/.exec(output)?.[0] ?? "unknown";
  } catch {
    return "unknown";
  }
}
