import { existsSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import { parse } from "jsonc-parser";
import { foldersUp } from "../../hooks/paths.ts";
import type { Env } from "../launch/environment.ts";
import { merge } from "../launch/inject.ts";
import type { Request } from "./builder.ts";
import { readText } from "./reading.ts";

/** The parts of Gemini CLI's settings that a launch reads. */
export interface GeminiSettings {
  security?: { auth?: { selectedType?: string }; folderTrust?: { enabled?: boolean } };
  tools?: { sandbox?: boolean | string | { enabled?: boolean } };
  advanced?: { ignoreLocalEnv?: boolean; excludedEnvVars?: string[] };
  policyPaths?: string[];
}

/** Gemini CLI's set-up for one launch. */
export interface GeminiSetUp {
  /** The folder that holds the user's `.gemini`. */
  home: string;
  /** Whether the project's settings count, and more of a `.env` file than its keys. */
  trusted: boolean;
  settings: GeminiSettings;
  /** What the project's settings and the nearest `.env` file say, trusted or not. */
  project: GeminiSettings;
  dotenv: Env;
}

const SYSTEM_FOLDERS: Readonly<Record<string, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  windows: "C:\\ProgramData\\gemini-cli",
};

/** Reads what Gemini CLI would load. */
export function readSetUp({ env, cwd, userHome }: Request): GeminiSetUp {
  const home = resolve(cwd, env.GEMINI_CLI_HOME || userHome);
  const systemFile = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
    join(SYSTEM_FOLDERS[Deno.build.os] ?? "/etc/gemini-cli", "settings.json");
  const [defaults, user, project, system] = [
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(systemFile), "system-defaults.json"),
    join(home, ".gemini", "settings.json"),
    join(cwd, ".gemini", "settings.json"),
    systemFile,
  ].map(readJson);
  const combine = (...layers: unknown[]) => layers.reduce(merge) as GeminiSettings;
  const general = combine(defaults, user, system);
  const trusted = isTrusted(general, env, home, cwd);
  const settings = trusted ? combine(defaults, user, project, system) : general;
  return { home, trusted, settings, project, dotenv: nearestDotenv(settings, home, cwd) };
}

/** A path with its links resolved, if it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? Deno.realPathSync(path) : path;
}

function isTrusted(settings: GeminiSettings, env: Env, home: string, cwd: string): boolean {
  const forced = env.GEMINI_CLI_TRUST_WORKSPACE;
  if (env.GEMINI_RESTRICTED_MODE === "true" || forced === "false") return false;
  if (forced === "true" || settings.security?.folderTrust?.enabled === false) return true;
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(home, ".gemini", "trustedFolders.json");
  const covers = (folder: string) => join(cwd, sep).startsWith(join(realPath(folder), sep));
  const [, level] = Object.entries(readJson(file))
    .filter(([path, level]) => covers(level === "TRUST_PARENT" ? dirname(path) : path))
    .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

/** Only the nearest file counts. */
function nearestDotenv({ advanced }: GeminiSettings, home: string, cwd: string): Env {
  const file = [...foldersUp(cwd), home].flatMap((folder) => [
    join(folder, ".gemini", ".env"),
    ...advanced?.ignoreLocalEnv && folder !== home ? [] : [join(folder, ".env")],
  ]).find((path) => existsSync(path));
  if (!file) return {};
  const excluded = file.includes(".gemini") ? [] : advanced?.excludedEnvVars ?? [];
  // Its parser also takes `NAME: value`.
  const text = readText(file).replace(/^([ \t]*(?:export +)?[\w.-]+):[ \t]/gm, "$1=");
  const variables = Object.entries(parseEnv(text) as Env);
  return Object.fromEntries(variables.filter(([name]) => !excluded.includes(name)));
}

function readJson(path: string): Record<string, unknown> {
  return parse(readText(path)) ?? {};
}
