import { join, resolve } from "node:path";
import { RETRIEVE_TOOL } from "../../engine/ccr/marker.ts";
import type { Env } from "../launch/environment.ts";
import { hasFlag, optionsOf, takeFlag } from "../profile.ts";
import type { Builder, Request } from "./builder.ts";
import { readText } from "./reading.ts";
import { expandHome } from "./user_files.ts";
import { networkObstacle } from "./variables.ts";

/** Loads an extension into Pi. The extension presents each request's own upstream. */
export const build: Builder = (request) => {
  const env = { ...proxyInSettings(request), ...request.env };
  const unrouted = networkObstacle(env);
  if (unrouted) return { unrouted };
  return {
    upstreams: {},
    env,
    wire: ({ injected, retrieves, kit, exemptions }) => ({
      args: [
        ...injected.args,
        ...kit && !hasFlag(request.args, "--no-skills", "-ns") ? ["--skill", kit.skills] : [],
        ...retrieves ? withRetrieveTool(request.args) : request.args,
      ],
      env: { ...injected.env, ...exemptions },
    }),
  };
};

/** A list of plain names replaces Pi's tools, ours included. One of `+name` and `-name` does not. */
function withRetrieveTool(args: string[]): string[] {
  const options = optionsOf(args);
  return args.map((arg, at) => {
    const isList = at < options.length && ["--tools", "-t"].includes(args[at - 1]);
    return isList && /^\s*[^\s+-]/.test(arg) ? `${arg},${RETRIEVE_TOOL}` : arg;
  });
}

function proxyInSettings({ args, env, cwd, userHome }: Request): Env {
  const folder = takeFlag(args, "--agent-dir").value || env.PI_CODING_AGENT_DIR || "~/.pi/agent";
  const path = join(resolve(cwd, expandHome(folder, userHome)), "settings.json");
  try {
    const proxy = JSON.parse(readText(path)).httpProxy?.trim();
    return proxy ? { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } : {};
  } catch {
    return {}; // Pi too goes on without settings that are missing or broken.
  }
}
