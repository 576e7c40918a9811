import { isLoopback } from "../agents/team/address.ts";
import { type ClientOptions, TeamClient } from "../agents/team/client.ts";
import { readLogin } from "../agents/team/logins.ts";
import { CavemanError } from "../engine/errors.ts";
import { NO_GATEWAY } from "./setting_table.ts";
import type { Settings } from "./settings.ts";

type Choice = Pick<Settings, "home" | "gateway">;

/** The chosen gateway's client, if it is a team's: on another host, or with a saved login. */
export function chosenTeam(
  { home, gateway }: Choice,
  options?: ClientOptions,
): TeamClient | undefined {
  if (gateway === NO_GATEWAY) return undefined;
  const login = readLogin(home, gateway);
  if (!login && !isLoopback(gateway)) throw notLoggedIn(gateway);
  return login && new TeamClient(login, options);
}

/** The client for a report with `--team`. */
export function requireTeam(choice: Choice): TeamClient {
  const team = chosenTeam(choice);
  if (team) return team;
  if (choice.gateway !== NO_GATEWAY) throw notLoggedIn(choice.gateway);
  throw new CavemanError("No team's gateway is chosen. Set CAVE_GATEWAY_URL to its address.");
}

function notLoggedIn(url: string): CavemanError {
  return new CavemanError(`No key is saved for ${url}. Run caveman login ${url}`);
}
