import { LOOPBACK_HOST } from "../../gateway/headers.ts";
import type { Env } from "../launch/environment.ts";
import { RETRIEVE_DEFINITION } from "../retrieve_definition.ts";
import type { Invocation } from "../self.ts";
import openclaw from "./openclaw.js" with { type: "text" };
import opencode from "./opencode.js" with { type: "text" };
import pi from "./pi.js" with { type: "text" };
import shared from "./shared.js" with { type: "text" };

const PLUGINS = { "openclaw.js": openclaw, "opencode.js": opencode, "pi.js": pi };

/** A plugin and the files that it imports. Without a way to run `caveman` it only routes. */
export function pluginFiles(
  asset: keyof typeof PLUGINS,
  gateway: string,
  isRemote: boolean,
  caveman?: Invocation & { env: Env; skills: string },
): Record<string, unknown> {
  const unreachable = isRemote ? LOOPBACK_HOST.source : undefined;
  const launch = { gateway, unreachable, caveman, tool: caveman && RETRIEVE_DEFINITION };
  return {
    [asset]: PLUGINS[asset],
    "shared.js": shared,
    "launch.js": `export default ${JSON.stringify(launch)};\n`,
    "package.json": { type: "module" },
  };
}
