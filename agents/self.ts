import { fileURLToPath } from "node:url";
import manifest from "../deno.json" with { type: "json" };

/** A program and its arguments, with no shell between. */
export interface Invocation {
  command: string;
  args: string[];
}

const PERMISSIONS = ["--no-prompt", "-R", "-W", "-N", "-E", "--allow-run", "--allow-sys=homedir"];

/** The flags of the package and the binary, which run without deno.json. */
export const RUNTIME_FLAGS: readonly string[] = [
  ...PERMISSIONS,
  ...manifest.unstable.map((feature) => `--unstable-${feature}`),
  "--no-config",
  "--no-lock",
];

/** How another process runs `caveman ARGS` with this very installation. */
export function selfInvocation(...args: string[]): Invocation {
  return { command: Deno.execPath(), args: [...runtimeArgs(), ...args] };
}

function runtimeArgs(): string[] {
  if (Deno.build.standalone) return [];
  if (import.meta.url.startsWith("file:")) {
    const path = (name: string) => fileURLToPath(new URL(`../${name}`, import.meta.url));
    return ["run", "--quiet", ...PERMISSIONS, "--config", path("deno.json"), path("main.ts")];
  }
  return ["run", "--quiet", ...RUNTIME_FLAGS, `jsr:${manifest.name}@${manifest.version}/main`];
}
