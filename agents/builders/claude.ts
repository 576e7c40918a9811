import { join } from "node:path";
import { NETWORK_VARIABLES } from "../launch/environment.ts";
import { merge } from "../launch/inject.ts";
import { ANTHROPIC_KEY, type KeyCheck } from "../launch/key_check.ts";
import { hookGroups, statuslineCommand } from "../native/hook_config.ts";
import type { Kit } from "../native/kit.ts";
import { hasFlag, takeFlag } from "../profile.ts";
import type { Builder, Request } from "./builder.ts";
import { organisationObstacle } from "./claude_login.ts";
import { providerOf } from "./claude_provider.ts";
import { isInteractive, type Layers, readLayers } from "./claude_settings.ts";

const BACKGROUND_FLAGS = ["--bg", "--background"];
const SKIPPED_SETTINGS =
  "your settings name a base URL and a key for it, but Claude Code sent your Anthropic " +
  "credentials, which were not passed on. It skips a settings file with an invalid value: see claude doctor.";
/** Besides the network's variables, these decide where requests go and who signs them. */
const REDIRECTING = /^(ANTHROPIC_(\w+_)?BASE_URL|CLAUDE_CODE_USE_(BEDROCK|VERTEX)|AWS_\w+)$/;

/**
 * Routes Claude Code with `--settings`, which beats the user's files. The process environment
 * stays as it is, because Claude Code's background service would keep it for later launches.
 */
export const build: Builder = (request) => {
  const layers = readLayers(request);
  const { user, project, flag, managed } = layers;
  const env = { ...request.env, ...user, ...project, ...flag.env, ...managed };
  const provider = providerOf(env, { ...request, ...layers });
  if ("unrouted" in provider) return provider;
  const { name, variable, upstream, isSigned } = provider;
  const organisation = name === "anthropic" && organisationObstacle(request);
  if (organisation) {
    const hooked = (kit: Kit) => [...layers.isNative ? [] : plugins(kit), ...request.args];
    return { unrouted: organisation, hooked };
  }
  const unrouted = obstacle(request.args, variable, layers);
  if (unrouted) return { unrouted };

  return {
    upstreams: upstream ? { [name]: upstream } : {},
    env,
    isSigned,
    keyCheck: name === "anthropic" ? keyCheck(layers, { ...request, env }) : undefined,
    background: hasFlag(request.args, ...BACKGROUND_FLAGS),
    afterwards: { "settings.json": flag },
    wire({ env: { ANTHROPIC_BASE_URL, ...marks }, url, folder, injected, mcp, kit, ...offer }) {
      const named = name === "anthropic" ? ANTHROPIC_BASE_URL : `${url}/${name}`;
      const address = { [variable]: offer.presented[name] ?? named };
      const routing = { env: { ...offer.exemptions, ...marks, ...address } };
      return {
        args: [
          ...injected.args,
          `--mcp-config=${join(folder, "mcp.json")}`,
          ...kit && !layers.isNative ? [`--plugin-dir=${kit.folder}`] : [],
          ...takeFlag(request.args, "--settings").rest,
        ],
        files: {
          // Only the last --settings counts, so ours carries the user's.
          "settings.json": [
            flag,
            injected.files["settings.json"],
            routing,
            kit ? hooks(kit, layers) : {},
          ].reduce(merge),
          "mcp.json": { mcpServers: { caveman: { ...mcp, alwaysLoad: true } } },
        },
      };
    },
  };
};

/**
 * A check, if the settings that name the base URL also name a key for it, which Claude Code will use
 * if it loads them. It skips a file with a value of the wrong type, and would send its login there.
 */
function keyCheck(
  { user, project, flag, hasHelper }: Layers,
  { args, env, terminal }: Request,
): KeyCheck | undefined {
  const level = [flag.env, project, user].find((each) => each?.ANTHROPIC_BASE_URL);
  // At a terminal, the user may decline an API key.
  const asks = isInteractive({ args, terminal });
  const hasKey = ["ANTHROPIC_AUTH_TOKEN", ...asks ? [] : ["ANTHROPIC_API_KEY"]]
    .some((name) => level?.[name] && env[name] && !ANTHROPIC_KEY.test(env[name]));
  return hasKey || hasHelper ? { refusal: SKIPPED_SETTINGS, hasHelper: !hasKey } : undefined;
}

function hooks({ launcher }: Kit, { statusLine, isNative }: Layers): object {
  const command = statuslineCommand(launcher, statusLine?.command);
  return {
    statusLine: { ...statusLine, type: "command", command },
    ...!isNative && { hooks: hookGroups("claude", launcher, "launch") },
  };
}

/** The skills and the hooks as plugins, which need no launch folder and displace no setting. */
function plugins(kit: Kit): string[] {
  // The way back is a command, which may not be installed. A plugin's `bin` goes last on PATH.
  kit.writeCommand("unrouted/bin/caveman");
  kit.write({
    "unrouted/.claude-plugin/plugin.json": { name: "caveman-hooks" },
    "unrouted/hooks/hooks.json": { hooks: hookGroups("claude", kit.launcher, "hook") },
  });
  return [kit.folder, join(kit.folder, "unrouted")].map((folder) => `--plugin-dir=${folder}`);
}

function obstacle(args: string[], variable: string, layers: Layers): string | undefined {
  if (variable in layers.managed) return `your organisation's settings fix ${variable}`;
  const redirects = (name: string) => REDIRECTING.test(name) || NETWORK_VARIABLES.includes(name);
  if (!layers.trusted && Object.keys(layers.project).some(redirects)) {
    return "this folder's settings redirect traffic, and you have not trusted it yet";
  }
  if (hasFlag(args, "-w", "--worktree") && Object.keys(layers.shared).some(redirects)) {
    return "this folder's settings redirect traffic, and the worktree's may differ";
  }
  if (hasFlag(args, "--remote-control")) return "Remote Control does not work through a gateway";
  if (hasFlag(args, "--safe-mode") && hasFlag(args, ...BACKGROUND_FLAGS)) {
    return "a background session in safe mode cannot keep a gateway running";
  }
}
