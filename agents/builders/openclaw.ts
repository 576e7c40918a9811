import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { RETRIEVE_TOOL } from "../../engine/ccr/marker.ts";
import { messageOf } from "../../engine/errors.ts";
import type { Env } from "../launch/environment.ts";
import { merge } from "../launch/inject.ts";
import { hasFlag } from "../profile.ts";
import type { Builder, Request, Route } from "./builder.ts";
import { addedVariables, type Config, locate, OVERLAY, readConfig } from "./openclaw_config.ts";
import { networkObstacle } from "./variables.ts";

const PLUGIN = "caveman";
/** Options before the command that take a value. */
const ROOT_OPTIONS = ["--profile", "--log-level", "--container"];

/**
 * Gives OpenClaw a config that includes the user's and loads a plugin. The plugin presents each
 * request's own upstream, so no provider's settings change.
 */
export const build: Builder = (request) => {
  const unrouted = modeObstacle(request.args, request.env);
  if (unrouted) return { unrouted };
  try {
    return route(request);
  } catch (error) {
    return { unrouted: `its config cannot be read (${messageOf(error)})` };
  }
};

function route(request: Request): Route | { unrouted: string } {
  const { state, path } = locate(request);
  const config = readConfig(path);
  const env = { ...addedVariables(state, config), ...request.env };
  const unrouted = configObstacle(config, env) ?? networkObstacle(env);
  if (unrouted) return { unrouted };
  if (!env.OPENCLAW_STATE_DIR && dirname(path) !== state) {
    // It would look for skills and .env beside the overlay.
    return { unrouted: "OPENCLAW_CONFIG_PATH is set without OPENCLAW_STATE_DIR" };
  }

  const exists = existsSync(path);
  const roots = exists ? [path, realpathSync(path)].map(dirname) : [];
  return {
    upstreams: {},
    env,
    wire: ({ folder, injected, retrieves, kit }) => ({
      args: request.args,
      env: {
        ...injected.env,
        OPENCLAW_STATE_DIR: state,
        OPENCLAW_INCLUDE_ROOTS: [...roots, env.OPENCLAW_INCLUDE_ROOTS ?? []].flat().join(delimiter),
      },
      files: {
        [OVERLAY]: merge(injected.files[OVERLAY], {
          $include: exists ? path : undefined,
          // Lists are joined to the user's. An empty one allows everything, and must stay empty.
          plugins: {
            load: { paths: [folder] },
            entries: { [PLUGIN]: { hooks: { allowConversationAccess: retrieves } } },
            allow: config.plugins?.allow?.length ? [PLUGIN] : undefined,
          },
          skills: kit && { load: { extraDirs: [kit.skills] } },
          tools: retrieves
            ? { [config.tools?.allow?.length ? "allow" : "alsoAllow"]: [RETRIEVE_TOOL] }
            : undefined,
        }),
        "package.json": { type: "module", openclaw: { extensions: ["./openclaw.js"] } },
        "openclaw.plugin.json": {
          id: PLUGIN,
          configSchema: { type: "object" },
          activation: { onStartup: true },
          // Some modes load only the plugins that declare a tool, so this stays with --off.
          contracts: { tools: [RETRIEVE_TOOL] },
        },
      },
    }),
  };
}

function modeObstacle(args: string[], env: Env): string | undefined {
  const at = args.findIndex((arg, i) =>
    !arg.startsWith("-") && !ROOT_OPTIONS.includes(args[i - 1])
  );
  const [command, subcommand] = [args[at], args[at + 1]];
  const isEmbedded = ["chat", "terminal"].includes(command) ||
    command === "agent" && subcommand === "exec" ||
    ["agent", "tui"].includes(command) && hasFlag(args, "--local");
  if (!isEmbedded) return 'only "chat", "agent --local" and "agent exec" can be routed';
  if (hasFlag(args, "--container") || env.OPENCLAW_CONTAINER) return "it runs in a container";
  if (hasFlag(args, "--config", "--isolated")) {
    return "--config and --isolated leave no way to load a plugin";
  }
  // In these mixtures, naming the state folder as a launch must would move the state or workspace.
  const isMixed = hasFlag(args, "--profile", "--dev")
    ? env.OPENCLAW_STATE_DIR
    : !env.OPENCLAW_STATE_DIR && !/^(default)?$/i.test(env.OPENCLAW_PROFILE ?? "");
  if (isMixed) {
    return "its profile is unclear. Choose it by --profile alone, or by OPENCLAW_STATE_DIR";
  }
}

function configObstacle({ plugins, proxy, models }: Config, env: Env): string | undefined {
  if (plugins?.enabled === false || plugins?.deny?.includes(PLUGIN)) {
    return "its config does not allow Caveman's plugin";
  }
  if (proxy?.proxyUrl || env.OPENCLAW_PROXY_URL) return "it manages a proxy of its own";
  const [name] = Object.entries(models?.providers ?? {})
    .find(([, { request }]) => request?.proxy || request?.tls) ?? [];
  if (name) return `the provider ${name} has its own proxy or TLS settings`;
}
