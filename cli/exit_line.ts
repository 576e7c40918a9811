import { setTimeout as sleep } from "node:timers/promises";
import type { ExistingGateway } from "../agents/launch/existing_gateway.ts";
import type { Outcome } from "../agents/launch/launch.ts";
import type { Profile } from "../agents/profile.ts";
import type { TeamClient } from "../agents/team/client.ts";
import { messageOf } from "../engine/errors.ts";
import type { Totals } from "../gateway/evidence/ledger.ts";
import { formatCount } from "./quantities.ts";
import type { Settings } from "./settings.ts";
import { printable, warn } from "./terminal.ts";

interface Context {
  profile: Profile;
  settings: Settings;
  team?: TeamClient;
  existing?: ExistingGateway;
  /** The agent's work goes on in the background. */
  isRunning: boolean;
}

/** A little more than another replica waits before it writes the ledger. */
const REPLICA_LAG_MS = 1_200;

/** What the user is told when their agent's command has ended. */
export async function exitLine(outcome: Outcome, context: Context): Promise<string> {
  const summary = await summaryOf(outcome, context).catch(messageOf);
  const parts = [summary, describeRefusals(outcome.refusals), ...outcome.warnings];
  return printable(parts.filter(Boolean).join(" "));
}

async function summaryOf(outcome: Outcome, context: Context): Promise<string> {
  const { profile, settings, team, existing, isRunning } = context;
  // A standing gateway cannot tell one launch's requests from another's.
  if (existing && !team) {
    return `This launch uses the gateway at ${existing.url}. See caveman status for the saving.`;
  }
  if (isRunning) {
    return "The gateway runs as long as the background session. See caveman status for the saving.";
  }
  const { launch, refusals } = outcome;
  const totals = await (team ? teamTotals(launch, team) : localTotals(launch, settings));
  if (totals.requests) return describeSaving(totals, context);
  if (refusals.length) return "";
  return `No model traffic came through. If ${profile.title} did answer, one of its settings ` +
    "bypassed the gateway.";
}

async function teamTotals(launch: string, team: TeamClient): Promise<Totals> {
  const totals = await team.totals({ launch });
  return totals.requests ? totals : sleep(REPLICA_LAG_MS).then(() => team.totals({ launch }));
}

async function localTotals(launch: string, settings: Settings): Promise<Totals> {
  // Loaded only now, so that the agent does not wait for it.
  const { openLedger } = await import("./state.ts");
  await using ledger = await openLedger(settings, warn);
  return await ledger.totals({ launch });
}

function describeSaving(totals: Totals, { profile, settings }: Context): string {
  const { savedTokens, session } = totals;
  const requests = formatCount(totals.requests, "request");
  if (settings.mode === "record") return `Recorded ${requests} and changed nothing.`;

  const tokens = formatCount(Math.abs(savedTokens), "token");
  const saving = `${savedTokens < 0 ? "Added" : "Saved"} about ${tokens} (an estimate) over ` +
    `${requests}, with ${formatCount(totals.shortened, "result")} shortened.`;
  if (!session || !profile.resume_args) return saving;
  const resume = ["caveman", profile.name, ...profile.resume_args, session].join(" ");
  return `${saving} Resume with "${resume}"; resuming without caveman costs the cache once.`;
}

function describeRefusals(causes: string[]): string {
  if (!causes.length) return "";
  const requests = formatCount(causes.length, "request");
  const lead = causes.length > 1 ? ". The last" : "";
  return `${requests} did not get through the team's gateway${lead}: ${causes.at(-1)}`;
}
