import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Env } from "../launch/environment.ts";
import { hasFlag } from "../profile.ts";
import type { Builder } from "./builder.ts";
import { isOn, networkObstacle } from "./variables.ts";

const CONTENT = "OPENCODE_CONFIG_CONTENT";

/** Adds a plugin to OpenCode's config. The plugin presents each request's own upstream. */
export const build: Builder = ({ args, env }) => {
  const unrouted = obstacle(args, env) ?? networkObstacle(env);
  if (unrouted) return { unrouted };
  return {
    upstreams: {},
    env,
    wire({ folder, injected, exemptions }) {
      const config = JSON.parse(injected.env[CONTENT]);
      // A launch inside a launch inherits the outer one's plugin.
      const launches = `${pathToFileURL(dirname(folder))}/`;
      const own = [config.plugin].flat().filter((spec) => !`${spec}`.startsWith(launches));
      const plugin = [...own, pathToFileURL(join(folder, "opencode.js")).href];
      const content = JSON.stringify({ ...config, plugin });
      return { args, env: { ...injected.env, ...exemptions, [CONTENT]: content } };
    },
  };
};

function obstacle(args: string[], env: Env): string | undefined {
  if (hasFlag(args, "--pure") || isOn(env.OPENCODE_PURE)) return "pure mode loads no plugins";
  if (args[0] === "attach" || hasFlag(args, "--attach")) {
    return 'the server that it attaches to calls the model. Start that with "caveman opencode serve"';
  }
}
