import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { baseUrlOf, MCP_OPTIONS, MCP_START_MS, obstacle } from "../builders/codex.ts";
import { type CodexConfig, codexHome, readSetUp } from "../builders/codex_config.ts";
import { merge } from "../launch/inject.ts";
import profile from "../profiles/codex.json" with { type: "json" };
import { hookGroups, trustEntry, trustPrefix } from "./hook_config.ts";
import type { Installation } from "./installation.ts";
import { skillFiles } from "./kit.ts";
import { mcpServer } from "./shell.ts";
import { cannotRoute, type Order, routeThrough, type Target } from "./target.ts";

const GRACE = "mcp_optional_startup_grace_ms";
/** A server inherits only the variables that it names. With these, Deno finds its cache. */
const RUNTIME_VARIABLES = ["DENO_DIR", "XDG_CACHE_HOME", "DENO_NO_UPDATE_CHECK"];
const STATE = ["hooks", "state"];

/** Codex's native setup, in its home. */
export const target: Target = {
  install(installation, order) {
    const named = codexHome(order);
    // Codex resolves the links in CODEX_HOME before it names a hook by its file.
    const home = order.env.CODEX_HOME && existsSync(named) ? Deno.realPathSync(named) : named;
    const [config, hooks] = [join(home, "config.toml"), join(home, "hooks.json")];
    const route = addRoute(installation, config, order);

    const server = { ...mcpServer(order.launcher), env_vars: RUNTIME_VARIABLES, ...MCP_OPTIONS };
    if (installation.config(config).get(GRACE) === undefined) {
      installation.set(config, [GRACE], MCP_START_MS);
    }
    installation.addServer(config, "mcp_servers", server);
    const groups = hookGroups("codex", order.launcher, route ? "standing" : "hook");
    for (const [event, [group]] of Object.entries(groups)) {
      const position = installation.config(hooks).get<unknown[]>("hooks", event)?.length ?? 0;
      installation.append(hooks, ["hooks", event], group);
      const [key, trust] = trustEntry(hooks, event, position, group);
      installation.set(config, [...STATE, key, "trusted_hash"], trust.trusted_hash);
    }
    installation.create(skillFiles(join(home, basename(profile.skills.folder))));
    if (route) return route;

    // Codex reads only the override, if that has any text.
    const override = join(home, "AGENTS.override.md");
    const usual = join(home, basename(profile.hooks.instruction_file));
    installation.addNote(installation.files.read(override)?.trim() ? override : usual);
    installation.remarks.push(
      "Codex lets no hook replace a command's output, so only --route shortens it. " +
        "Without that, a note asks the model to use caveman shrink.",
    );
  },

  /** Codex trusts a hook by its position, so the trust of those after ours must move up with them. */
  aroundUndo(installation, entries) {
    const moves = entries.flatMap((entry) => {
      if (entry.kind !== "config" || !entry.listed) return [];
      const [, event, position] = installation.config(entry.path).placeOf(entry) ?? [];
      return event ? [{ path: entry.path, event: `${event}`, position: Number(position) }] : [];
    });
    return () => {
      for (const { path, event, position } of moves) {
        const config = installation.config(join(dirname(path), "config.toml"));
        const prefix = trustPrefix(path, event);
        const keys = Object.keys(config.get<object>(...STATE) ?? {})
          .filter((key) => key.startsWith(prefix))
          .sort(new Intl.Collator("en", { numeric: true }).compare);
        for (const key of keys) {
          const [group, hook] = key.slice(prefix.length).split(":").map(Number);
          if (group <= position) continue;
          const [state, moved] = [config.get(...STATE, key), `${prefix}${group - 1}:${hook}`];
          config.put([...STATE, moved], undefined);
          config.put([...STATE, moved], state);
          config.put([...STATE, key], undefined);
        }
      }
    };
  },
};

function addRoute(installation: Installation, path: string, order: Order) {
  if (!order.gateway) return undefined;
  const own = installation.config(path).get();
  const others = readSetUp({ ...order, args: ["--ignore-user-config"], terminal: false });
  if (!others) throw cannotRoute("one of Codex's system files is not valid TOML");
  const config = [others.config, own, others.managed].reduce(merge) as CodexConfig;
  const env = { ...order.env, ...others.dotenv };
  const cause = obstacle([], env, { ...others, config });
  if (cause) throw cannotRoute(cause);

  const { place, url } = baseUrlOf(config);
  const route = routeThrough(order.gateway, "openai", url, env);
  installation.set(path, place, route.url);
  return route;
}
