import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { CavemanError } from "../../engine/errors.ts";
import { projectOf } from "../../hooks/memory/project.ts";
import { foldersUp } from "../../hooks/paths.ts";
import type { Env } from "../launch/environment.ts";
import { callsHooks } from "../native/hook_config.ts";
import { hasFlag, takeFlag } from "../profile.ts";
import type { Request } from "./builder.ts";
import { readText } from "./reading.ts";

/** The parts of Claude Code's settings that a launch reads. Other keys are carried along. */
export interface ClaudeSettings {
  env?: Env;
  apiKeyHelper?: string;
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
  /** The part of the project's level that is meant to be committed. */
  shared: Env;
  flag: ClaudeSettings;
  managed: Env;
  /** Whether Claude Code applies the project's level without asking first. */
  trusted: boolean;
  /** Whether the file that names the base URL also names a command that prints a key. */
  hasHelper: boolean;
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
  const old = join(folder, ".config.json");
  const global = existsSync(old) ? old : join(env.CLAUDE_CONFIG_DIR || userHome, ".claude.json");
  return {
    folder: resolve(folder),
    settings: resolve(folder, "settings.json"),
    global: resolve(global),
  };
}

/** Whether Claude Code can ask the user, as about a folder's trust or an API key. */
export function isInteractive({ args, terminal }: Pick<Request, "args" | "terminal">): boolean {
  return terminal && !hasFlag(args, "-p", "--print");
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
  const shared = from("project", cwd, ".claude", "settings.json");
  const folders = [cwd, localRoot(cwd, userHome) ?? cwd];
  const local = folders.map((folder) => from("local", folder, ".claude", "settings.local.json"));
  const project = [shared, ...local];
  const flag = readFlag(takeFlag(args, "--settings").value, cwd);
  const managed = managedFiles().map(readFile);
  const envOf = (level: typeof user): Env => Object.assign({}, ...level.map((file) => file?.env));
  const all = [...user, ...project, flag, ...managed];
  return {
    user: envOf(user),
    project: envOf(project),
    shared: envOf([shared]),
    flag,
    managed: envOf(managed),
    hasHelper: !!all.findLast((file) => file?.env?.ANTHROPIC_BASE_URL)?.apiKeyHelper,
    exportsAws: all.some((file) => file?.awsCredentialExport),
    statusLine: all.findLast((file) => file?.statusLine)?.statusLine,
    isNative: all.some((file) => callsHooks(JSON.stringify(file?.hooks))),
    trusted: !isInteractive({ args, terminal }) ||
      folders.some((folder) => isTrusted(global, folder)),
  };
}

/**
 * The repository whose local settings apply in all its folders and worktrees. Claude Code takes
 * none on Windows, nor one that is the home folder, another user's, or bare.
 */
function localRoot(cwd: string, userHome: string): string | undefined {
  if (Deno.build.os === "windows" || !existsSync(userHome)) return undefined;
  const root = projectOf(cwd);
  const isOwn = [root, join(root, ".git"), join(root, ".claude")]
    .every((path) => existsSync(path) && statSync(path).uid === statSync(userHome).uid);
  // A worktree is its own project only if its repository is bare, or gone.
  const link = /^gitdir: (.+\/worktrees\/.+)/.exec(readText(root, ".git"))?.[1];
  const isBare = link && existsSync(resolve(root, link));
  return isOwn && !isBare && root !== Deno.realPathSync(userHome) ? root : undefined;
}

function isTrusted(global: ClaudeSettings | undefined, folder: string): boolean {
  return foldersUp(folder).some((each) => global?.projects?.[each]?.hasTrustDialogAccepted);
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
    const bytes = readFileSync(path);
    // It also reads UTF-16 with a byte order mark, which Windows PowerShell writes.
    return parse(bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8"));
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
