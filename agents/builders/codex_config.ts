import { join, resolve } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import type { Env } from "../launch/environment.ts";
import { merge } from "../launch/inject.ts";
import { hasFlag } from "../profile.ts";
import type { Request } from "./builder.ts";
import { flagValues, readText } from "./reading.ts";
import { readDotenv } from "./user_files.ts";

/** The parts of Codex's config that decide where requests go. A project cannot set them. */
export interface CodexConfig {
  openai_base_url?: string;
  model_provider?: string;
  model_providers?: Record<string, { base_url?: string; aws?: unknown }>;
  mcp_optional_startup_grace_ms?: number;
}

/** Codex's set-up for one launch. */
export interface CodexSetUp {
  config: CodexConfig;
  /** The part of it that beats `-c`. */
  managed: CodexConfig;
  /** The variables in Codex's own `.env`, which beat the environment. */
  dotenv: Env;
}

export const CONFIG_FLAGS = ["-c", "--config"];

/** The folder with the user's config. */
export function codexHome({ env, cwd, userHome }: Omit<Request, "args" | "terminal">): string {
  return resolve(cwd, env.CODEX_HOME || join(userHome, ".codex"));
}

/** Reads what Codex would load. Nothing means that a file is not TOML. */
export function readSetUp(request: Request): CodexSetUp | undefined {
  const { args, env } = request;
  const home = codexHome(request);
  const system = Deno.build.os === "windows"
    ? join(env.ProgramData ?? "C:\\ProgramData", "OpenAI", "Codex")
    : "/etc/codex";
  const profile = flagValues(args, "-p", "--profile").at(-1)?.value;
  const own = hasFlag(args, "--ignore-user-config")
    ? []
    : ["config.toml", ...profile ? [`${profile}.config.toml`] : []];
  const read = (...path: string[]) => parse(readText(...path));
  try {
    const managed = read(system, "managed_config.toml");
    const layers = [
      read(system, "config.toml"),
      ...own.map((name) => read(home, name)),
      ...flagValues(args, ...CONFIG_FLAGS).map(({ value }) => readOverride(value)),
      managed,
    ];
    const dotenv = readDotenv(join(home, ".env"));
    return { config: layers.reduce(merge) as CodexConfig, managed, dotenv };
  } catch {
    return undefined;
  }
}

/** `KEY=VALUE`, where every dot nests, and a value that is not TOML is a string. */
function readOverride(text: string): unknown {
  const [key, ...rest] = text.split("=");
  const raw = rest.join("=").trim();
  let value: unknown;
  try {
    value = parse(`value = ${raw}`).value;
  } catch {
    value = raw.replace(/^["']|["']$/g, "");
  }
  return key.trim().split(".").reduceRight((inner, name) => ({ [name]: inner }), value);
}
