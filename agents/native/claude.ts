import { basename, join } from "node:path";
import { organisationObstacle } from "../builders/claude_login.ts";
import { providerOf } from "../builders/claude_provider.ts";
import { claudePaths, readLayers } from "../builders/claude_settings.ts";
import type { Env } from "../launch/environment.ts";
import profile from "../profiles/claude.json" with { type: "json" };
import { hookGroups, statuslineCommand } from "./hook_config.ts";
import type { Installation } from "./installation.ts";
import { skillFiles } from "./kit.ts";
import { mcpServer } from "./shell.ts";
import { cannotRoute, type Order, routeThrough, type Target } from "./target.ts";

const BASE_URL = "ANTHROPIC_BASE_URL";

/** Claude Code's native setup, in the user's own level of settings. */
export const target: Target = {
  install(installation, order) {
    const { launcher } = order;
    const { folder, settings, global } = claudePaths(order);
    const route = routeOf(installation, order);
    if (route) installation.set(settings, ["env", BASE_URL], route.url);

    const groups = hookGroups("claude", launcher, route ? "standing" : "hook");
    for (const [event, [group]] of Object.entries(groups)) {
      installation.append(settings, ["hooks", event], group);
    }
    const own = installation.config(settings).get<string>("statusLine", "command");
    installation.set(settings, ["statusLine", "type"], "command");
    installation.set(settings, ["statusLine", "command"], statuslineCommand(launcher, own));
    for (const rule of profile.injection.content.permissions.allow) {
      installation.append(settings, ["permissions", "allow"], rule);
    }
    installation.addServer(global, "mcpServers", { type: "stdio", ...mcpServer(launcher) });
    installation.create(skillFiles(join(folder, basename(profile.skills.folder))));
    return route;
  },
};

function routeOf(installation: Installation, order: Order) {
  if (!order.gateway) return undefined;
  const { settings, global } = claudePaths(order);
  const { managed, exportsAws } = readLayers({ ...order, args: [], terminal: false });
  const user = [global, settings].map((path) => installation.config(path).get<Env>("env"));
  const env: Env = Object.assign({}, order.env, ...user, managed);

  const provider = providerOf(env, { ...order, exportsAws });
  if ("unrouted" in provider) throw cannotRoute(provider.unrouted);
  if (provider.variable !== BASE_URL) throw cannotRoute(`${provider.name} needs caveman claude`);
  const organisation = organisationObstacle(order);
  if (organisation) return void installation.remarks.push(`Not routed: ${organisation}.`);
  if (BASE_URL in managed) throw cannotRoute(`your organisation's settings fix ${BASE_URL}`);
  installation.remarks.push("Remote Control does not work through a gateway.");
  return routeThrough(order.gateway, provider.name, provider.upstream, env);
}
