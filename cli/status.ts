import { homedir } from "node:os";
import { messageOf } from "../engine/errors.ts";
import type { Totals } from "../gateway/evidence/ledger.ts";
import type { Membership } from "../agents/team/client.ts";
import { type Syntax, withArgs } from "./args.ts";
import { credentialsPresent } from "./credentials.ts";
import { formatCount, formatSize } from "./quantities.ts";
import { SETTINGS } from "./setting_table.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { openState } from "./state.ts";
import { chosenTeam } from "./team_client.ts";
import { columns, printable, printJson, printLine, warn } from "./terminal.ts";

const BASIS = { savedTokens: "inferred", usage: "provider-reported" };

/** The report is most wanted when the gateway is down, so it does not wait long. */
const TEAM_ANSWER_MS = 5_000;

/** The member and their own totals at the team's gateway, or why they are not known. */
type TeamStatus = (Membership & { totals: Totals }) | { error: string };

export const syntax: Syntax = {
  name: "status",
  description:
    "Show the settings, the credentials present, the store, and what the gateway has saved.",
  options: { "--json": "print the report as JSON" },
};

/** `caveman status`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ json?: boolean }>(syntax, args, async ({ json }) => {
    const settings = await loadSettings();
    const { home, mode, style, sources } = settings;
    await using state = await openState(settings, warn);
    const store = await state.store.usage();
    const totals = await state.ledger.totals({});
    const team = await teamStatus(settings);
    const modeSource = sources.get(SETTINGS.mode.key)!.source;
    const styleSource = sources.get(SETTINGS.style.key)!.source;
    const shown = [...sources].map(([key, { value, source }]) =>
      [key, { value: withoutQuery(value), source }] as const
    );
    const credentials = credentialsPresent(Deno.env.toObject(), homedir());
    if (json) {
      const setUp = { home, mode, modeSource, settings: Object.fromEntries(shown), credentials };
      return printJson({ ...setUp, style, styleSource, store, totals, team, basis: BASIS });
    }

    const held = [
      `${formatSize(store.bytes)} of ${formatSize(store.budget)}`,
      formatCount(store.originals, "original"),
      formatCount(store.conversations, "conversation"),
    ];
    const { input, cacheRead, cacheWrite, output } = totals.usage;
    const usage = { input, "cache read": cacheRead, "cache write": cacheWrite, output };
    const others = shown.filter(([key]) => key !== SETTINGS.mode.key && key !== SETTINGS.style.key);
    await printLine(columns([
      ["Mode", `${mode} (${modeSource})`],
      ["Style", `${style} (${styleSource})`],
      ["Home", home],
      ...others.map(([key, { value, source }], i) => [
        i === 0 ? "Settings" : "",
        `${key} = ${JSON.stringify(value)} (${source})`,
      ]),
      ["Credentials", credentials.join(", ") || "none found"],
      ["Store", held.join(", ")],
      ["Traffic", trafficOf(totals)],
      ["Saved", savingOf(totals)],
      ["Usage", `${list(usage)} (${BASIS.usage})`],
      ...totals.withoutUsage
        ? [["", `none for ${formatCount(totals.withoutUsage, "request")}`]]
        : [],
      ["Passed on", list(totals.reasons) || "nothing"],
      ...team ? teamRows(team) : [],
    ]));
  });
}

async function teamStatus(settings: Settings): Promise<TeamStatus | undefined> {
  try {
    const team = chosenTeam(settings, { timeoutMs: TEAM_ANSWER_MS });
    return team && { ...await team.me(), totals: await team.totals() };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function teamRows(team: TeamStatus): string[][] {
  if ("error" in team) return [["Team", team.error]];
  return [
    ["Team", printable(`${team.member} (${team.role}) in ${team.organisation}`)],
    ["Team traffic", `yours: ${trafficOf(team.totals)}`],
    ["Team saved", `yours: ${savingOf(team.totals)}`],
  ];
}

function trafficOf({ requests, shortened, retrievals }: Totals): string {
  return [
    formatCount(requests, "request"),
    `${formatCount(shortened, "result")} shortened`,
    formatCount(retrievals, "retrieval"),
  ].join(", ");
}

function savingOf({ savedTokens }: Totals): string {
  return `${formatCount(savedTokens, "token")} (${BASIS.savedTokens})`;
}

/** An upstream's query may hold a key, and this report gets pasted into bug reports. */
function withoutQuery(value: unknown): unknown {
  return typeof value === "string" ? value.replace(/^(https?:[^?]*\?).*/is, "$1…") : value;
}

function list(counts: Record<string, number>): string {
  return Object.entries(counts).map(([name, n]) => `${n.toLocaleString("en-US")} ${name}`).join(
    ", ",
  );
}
