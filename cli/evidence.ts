import { join } from "node:path";
import { CavemanError, messageOf } from "../engine/errors.ts";
import type { Figure } from "../gateway/evidence/basis.ts";
import { type Overrides, Prices } from "../gateway/evidence/prices.ts";
import { type Stats, statsOf } from "../gateway/evidence/stats.ts";
import { dayOf } from "../gateway/evidence/tally.ts";
import { parseDuration } from "./quantities.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { openLedger } from "./state.ts";
import { requireTeam } from "./team_client.ts";
import { printable, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

const RATES = ["input", "output", "cacheRead", "cacheWrite", "cacheWriteLong"];

/** The option with which every report is narrowed. */
export const SINCE_OPTION = {
  "--since <when>": "from this date, as 2027-01-02, or this long ago, as 7d",
};

/** The option with which a report reads the team's gateway. */
export const TEAM_OPTION = {
  "--team": "from the team's gateway: the organisation's figures for an admin, or else your own",
};

/** The first day that `--since` asks for. */
export function parseSince(since?: string): string | undefined {
  if (since === undefined || (/^\d{4}-\d\d-\d\d$/.test(since) && Date.parse(since))) return since;
  const age = parseDuration(since);
  if (age !== undefined) return dayOf(Math.max(0, Date.now() - age));
  throw new UsageError(
    `--since must be a date such as 2027-01-02, or an age such as 7d, not "${since}".`,
  );
}

/** The options that narrow a report, and choose its form. */
export interface ReportOptions {
  since?: string;
  team?: boolean;
  json?: boolean;
}

/** The report on the home's ledger, or the team's, from a day on. */
export async function loadStats(
  settings: Settings,
  since?: string,
  team?: boolean,
): Promise<Stats> {
  if (team) return statsOf(await requireTeam(settings).tallies({ since }), loadPrices(settings));
  await using ledger = await openLedger(settings, warn);
  return statsOf(await ledger.tallies({ since }), loadPrices(settings));
}

/** The settings for a report. For a team's, it says whose figures follow. */
export async function reportSettings(team?: boolean): Promise<Settings> {
  const settings = await loadSettings();
  if (team) {
    const { organisation, role } = await requireTeam(settings).me();
    const whose = role === "admin" ? "everyone's" : "your own (an admin sees everyone's)";
    warn(printable(`These figures are ${whose} in ${organisation}.`));
  }
  return settings;
}

/** The catalogue, under the user's own prices in prices.json. */
export function loadPrices({ home }: Settings): Prices {
  const path = join(home, "prices.json");
  try {
    const overrides: Overrides = JSON.parse(Deno.readTextFileSync(path).trim());
    for (const [model, rates] of Object.entries(overrides)) {
      const isValid = ["input", "output", ...Object.keys(rates)].every((name) => {
        const rate = rates[name as "input"];
        return RATES.includes(name) && typeof rate === "number" && rate >= 0;
      });
      if (!isValid) {
        throw new Error(
          `${JSON.stringify(model)} needs input and output, and may have ${
            RATES.slice(2).join(", ")
          }, as numbers`,
        );
      }
    }
    return new Prices(overrides);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return new Prices();
    throw new CavemanError(`${path}: ${messageOf(error)}. Fix or remove the file.`);
  }
}

const formatter = (options: Intl.NumberFormatOptions) => ({ value }: Figure): string =>
  value === null ? "unknown" : (value || 0).toLocaleString("en-US", options);

/** `1,200`, or `unknown`. */
export const showCount = formatter({ maximumFractionDigits: 0 });
/** `$1.20`, or `unknown`. */
export const showMoney = formatter({ style: "currency", currency: "USD" });
/** `12.5%`, or `unknown`. */
export const showShare = formatter({ style: "percent", maximumFractionDigits: 1 });
