import type { ExistingGateway } from "../agents/launch/existing_gateway.ts";
import { listenerAt } from "../agents/native/standing_gateway.ts";
import type { TeamClient } from "../agents/team/client.ts";
import { CavemanError } from "../engine/errors.ts";
import { NO_GATEWAY, SETTINGS } from "./setting_table.ts";
import type { Settings } from "./settings.ts";

/** The settings that shape views, and that no request can carry to a gateway. */
const GATEWAYS_OWN = [SETTINGS.exclude, SETTINGS.toon, SETTINGS.sparseNumbers];

/** Whether a launch goes to `gateway.url`. Only a team's gateway lets a launch choose its mode. */
export function usesExisting({ gateway, mode }: Settings, team?: TeamClient): boolean {
  return gateway !== NO_GATEWAY && (!!team || mode === "compress");
}

/** Checks the gateway now, as an agent would retry a dead one for minutes. */
export async function reachExisting(
  { gateway: url, home, mode, sources }: Settings,
  team?: TeamClient,
): Promise<ExistingGateway> {
  if (team) {
    const { organisation } = await team.me();
    const isChosen = sources.get(SETTINGS.mode.key)!.source !== "default";
    return { url, team: { key: team.login.key, organisation, mode: isChosen ? mode : undefined } };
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

/** What to tell a user whose own settings a team's gateway will not follow. */
export function unfollowedSettings({ sources }: Settings): string | undefined {
  const keys = GATEWAYS_OWN
    .filter((setting) => String(sources.get(setting.key)!.value) !== String(setting.default))
    .map(({ key }) => key);
  if (keys.length) return `The team's gateway uses its own ${keys.join(" and ")}, not yours.`;
}
