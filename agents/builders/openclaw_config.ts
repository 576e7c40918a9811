import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import JSON5 from "json5";
import type { Env } from "../launch/environment.ts";
import { merge } from "../launch/inject.ts";
import { hasFlag, takeFlag } from "../profile.ts";
import type { Request } from "./builder.ts";
import { expandHome, readDotenv } from "./user_files.ts";

/** The overlay's file name, as in the profile. */
export const OVERLAY = "caveman-openclaw.json";
/** OpenClaw's own limit, which also ends a circle. */
const MAX_INCLUDE_DEPTH = 10;

/** The parts of OpenClaw's config that decide a launch. */
export interface Config {
  env?: { vars?: object };
  proxy?: { proxyUrl?: string };
  plugins?: { enabled?: boolean; allow?: string[]; deny?: string[] };
  tools?: { allow?: string[] };
  models?: { providers?: Record<string, { request?: { proxy?: unknown; tls?: unknown } }> };
}

/** Where OpenClaw would look for its state and its config file, which may not exist. */
export function locate({ args, env, cwd, userHome }: Request): { state: string; path: string } {
  const home = resolve(cwd, expandHome(env.OPENCLAW_HOME?.trim() || "~", userHome));
  const given = (name: string) =>
    env[name]?.trim() && resolve(cwd, expandHome(env[name].trim(), home));
  const firstOf = (folder: string, ...names: string[]) =>
    names.map((name) => join(folder, name)).find((path) => existsSync(path)) ??
      join(folder, names[0]);
  const profile = hasFlag(args, "--dev") ? "dev" : takeFlag(args, "--profile").value ?? "default";
  const state = given("OPENCLAW_STATE_DIR") ||
    (profile.toLowerCase() === "default"
      ? firstOf(home, ".openclaw", ".clawdbot")
      : join(home, `.openclaw-${profile}`));
  const named = given("OPENCLAW_CONFIG_PATH");
  // A launch inside a launch inherits the outer one's overlay.
  const own = named && basename(named) === OVERLAY ? readJson5(named).$include as string : named;
  return { state, path: own || firstOf(state, "openclaw.json", "clawdbot.json") };
}

/** The config with its includes resolved. Throws if any part cannot be read. */
export function readConfig(path: string): Config {
  return existsSync(path) ? withIncludes(readJson5(path), path, 0) as Config : {};
}

/** The variables that OpenClaw adds to its environment, where they are not yet set. */
export function addedVariables(state: string, { env }: Config): Env {
  const inFile = readDotenv(join(state, ".env"));
  const entries = Object.entries<unknown>({ ...env, ...env?.vars, ...inFile });
  return Object.fromEntries(entries.filter(([, value]) => typeof value === "string")) as Env;
}

function readJson5(path: string): Record<string, unknown> {
  return JSON5.parse(readFileSync(path, "utf8"));
}

function withIncludes(value: unknown, file: string, depth: number): unknown {
  if (typeof value !== "object" || !value || Array.isArray(value)) return value;
  if (depth > MAX_INCLUDE_DEPTH) throw new Error("its includes nest too deeply");
  const { $include = [], ...rest } = value as { $include?: string | string[] };
  const included = [$include].flat().map((name) => {
    const path = resolve(dirname(file), name);
    return withIncludes(readJson5(path), path, depth + 1);
  });
  const own = Object.entries(rest).map(([key, item]) => [key, withIncludes(item, file, depth)]);
  return [...included, ...own.length ? [Object.fromEntries(own)] : []].reduce(merge, {});
}
