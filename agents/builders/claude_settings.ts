import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CavemanError } from "../../engine/errors.ts";
import type { Env } from "../launch/environment.ts";
import { callsHooks } from "../native/hook_config.ts";
import { hasFlag, takeFlag } from "../profile.ts";
import type { Request } from "./builder.ts";

/** The parts of Claude Code's settings that a launch reads. Other keys are carried along. */
export interface ClaudeSettings {
  env?: Env;
  awsCredentialExport?: string;
  hooks?: unknown;
  statusLine?: { command?: string };
  claudeAiOauth?: { subscriptionType?: string };
  oauthAccount?: { organizationType?: string };
  projects?: Record<string, { hasTrustDialogAccepted?: boolean }>;
}

/** The variables that each level of settings sets, weakest first, and the `--settings` value. */
export interface Layers {
  user: Env;
  project: Env;
  flag: ClaudeSettings;
  managed: Env;
  /** Whether Claude Code applies the project's level without asking first. */
  trusted: boolean;
  /** Whether a command in the settings gives Claude Code its AWS credentials. */
  exportsAws: boolean;
  /** The statusline that would be shown. */
  statusLine?: { command?: string };
  /** Whether the settings call Caveman's hooks already. */
  isNative: boolean;
}

const MANAGED_FOLDERS: Readonly<Record<string, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  windows: "C:\\Program Files\\ClaudeCode",
};

/** Where Claude Code keeps the user's own level of settings. */
export function claudePaths(
  { env, userHome }: Pick<Request, "env" | "userHome">,
): { folder: string; settings: string; global: string } {
  const folder = env.CLAUDE_CONFIG_DIR || join(userHome, ".claude");
  const global = join(env.CLAUDE_CONFIG_DIR || userHome, ".claude.json");
  return {
    folder: resolve(folder),
    settings: resolve(folder, "settings.json"),
    global: resolve(global),
  };
}

/** Reads the settings that Claude Code would load for this launch. */
export function readLayers({ args, env, cwd, userHome, terminal }: Request): Layers {
  const sources = hasFlag(args, "--restricted")
    ? []
    : (takeFlag(args, "--setting-sources").value ?? "user,project,local").split(",");
  const from = (source: string, ...path: string[]) =>
    sources.some((name) => name.trim() === source) ? readFile(join(...path)) : undefined;
  const paths = claudePaths({ env, userHome });
  const global = readFile(paths.global);
  const user = [global, from("user", paths.settings)];
  const project = [
    from("project", cwd, ".claude", "settings.json"),
    from("local", cwd, ".claude", "settings.local.json"),
  ];
  const flag = readFlag(takeFlag(args, "--settings").value, cwd);
  const managed = managedFiles().map(readFile);
  const envOf = (level: typeof user): Env => Object.assign({}, ...level.map((file) => file?.env));
  const all = [...user, ...project, flag, ...managed];
  return {
    user: envOf(user),
    project: envOf(project),
    flag,
    managed: envOf(managed),
    exportsAws: all.some((file) => file?.awsCredentialExport),
    statusLine: all.findLast((file) => file?.statusLine)?.statusLine,
    isNative: all.some((file) => callsHooks(JSON.stringify(file?.hooks))),
    trusted: !terminal || hasFlag(args, "-p", "--print") || isTrusted(global, cwd),
  };
}

function isTrusted(global: ClaudeSettings | undefined, folder: string): boolean {
  if (global?.projects?.[folder]?.hasTrustDialogAccepted) return true;
  return dirname(folder) !== folder && isTrusted(global, dirname(folder));
}

function managedFiles(): string[] {
  const folder = MANAGED_FOLDERS[Deno.build.os] ?? "/etc/claude-code";
  const dropIns = join(folder, "managed-settings.d");
  const names = existsSync(dropIns) ? readdirSync(dropIns).sort() : [];
  return [
    join(folder, "managed-settings.json"),
    ...names.filter((name) => name.endsWith(".json")).map((name) => join(dropIns, name)),
  ];
}

function readFlag(value: string | undefined, cwd: string): ClaudeSettings {
  if (value === undefined) return {};
  const inline = value.trim().startsWith("{");
  const settings = inline ? parse(value) : readFile(resolve(cwd, value));
  if (settings) return settings;
  const subject = inline ? "The value of --settings" : `The --settings file ${value}`;
  throw new CavemanError(`${subject} cannot be read as a JSON object. Fix it, or drop the flag.`);
}

/** Claude Code goes on without a file that is missing or broken, and reports the latter itself. */
export function readFile(path: string): ClaudeSettings | undefined {
  try {
    return parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

function parse(text: string): ClaudeSettings | undefined {
  try {
    // Trimming also drops a byte order mark.
    const value = JSON.parse(text.trim() || "{}");
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
}
