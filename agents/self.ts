import { fileURLToPath } from "node:url";
import manifest from "../deno.json" with { type: "json" };

/** A program and its arguments, with no shell between. */
export interface Invocation {
  command: string;
  args: string[];
}

const PERMISSIONS = ["--no-prompt", "-R", "-W", "-N", "-E", "--allow-run", "--allow-sys=homedir"];

/** How another process runs `caveman ARGS` with this very installation. */
export function selfInvocation(...args: string[]): Invocation {
  return { command: Deno.execPath(), args: [...runtimeArgs(), ...args] };
}

function runtimeArgs(): string[] {
  if (Deno.build.standalone) return [];
  const run = ["run", "--quiet", ...PERMISSIONS];
  if (import.meta.url.startsWith("file:")) {
    const path = (name: string) => fileURLToPath(new URL(`../${name}`, import.meta.url));
    return [...run, "--config", path("deno.json"), path("main.ts")];
  }
  const published = `jsr:${manifest.name}@${manifest.version}`;
  const unstable = manifest.unstable.map((feature) => `--unstable-${feature}`);
  return [...run, ...unstable, "--no-config", "--no-lock", published];
}
