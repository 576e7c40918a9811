import type { ExistingGateway } from "../agents/launch/existing_gateway.ts";
import { listenerAt } from "../agents/native/standing_gateway.ts";
import type { TeamClient } from "../agents/team/client.ts";
import { CavemanError } from "../engine/errors.ts";
import { MAX_THINK_BYTES, thinkJson } from "../gateway/team/think.ts";
import { configPath } from "./config_file.ts";
import { formatSize } from "./quantities.ts";
import { NO_GATEWAY, SETTINGS } from "./setting_table.ts";
import type { Settings } from "./settings.ts";

const THINK_KEYS = [SETTINGS.exclude.key, SETTINGS.toon.key, SETTINGS.sparseNumbers.key];

/**
 * Whether a launch goes to `gateway.url`. The standing gateway knows only the home's settings, so a
 * launch with another mode, or with a project's or a variable's, has its own on the same store.
 */
export function usesExisting(
  { gateway, home, mode, sources }: Settings,
  team?: TeamClient,
): boolean {
  const isHomes = (key: string) => ["default", configPath(home)].includes(sources.get(key)!.source);
  return gateway !== NO_GATEWAY && (!!team || mode === "compress" && THINK_KEYS.every(isHomes));
}

/** Checks the gateway now, as an agent would retry a dead one for minutes. */
export async function reachExisting(
  settings: Settings,
  team?: TeamClient,
): Promise<ExistingGateway> {
  const { gateway: url, home, sources } = settings;
  if (team) {
    const think = packedThink(settings);
    const { organisation, takesThink } = await team.me();
    if (think && !takesThink) {
      throw new CavemanError(
        `${url} is too old to follow your think.* settings. Ask your admin to upgrade it, or ` +
          "set CAVE_GATEWAY_URL=off.",
      );
    }
    const mode = sources.get(SETTINGS.mode.key)!.source === "default" ? undefined : settings.mode;
    return { url, team: { key: team.login.key, organisation, mode, think } };
  }
  const listener = url.startsWith("http:") ? await listenerAt(url, home) : "other";
  if (typeof listener === "object") return { url };
  throw new CavemanError(
    listener === "none"
      ? `No gateway is running at ${url}. Run caveman start, or set CAVE_GATEWAY_URL=off.`
      // Another home's originals could not be retrieved.
      : `${url} is not this home's gateway. If it is your team's, run caveman login ${url}`,
  );
}

function packedThink(settings: Settings): string | undefined {
  const json = thinkJson(settings);
  if (!json || json.length <= MAX_THINK_BYTES) return json?.toString("base64url");
  const { key } = SETTINGS.exclude;
  throw new CavemanError(
    `${settings.sources.get(key)!.source}: ${key} is past the ${formatSize(MAX_THINK_BYTES)} ` +
      "that a team's gateway takes. Join patterns with *, or set CAVE_GATEWAY_URL=off.",
  );
}
