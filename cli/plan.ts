import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Plan, planOf, type Survey } from "../agents/transcripts/plan.ts";
import { encode } from "../engine/text.ts";
import { type Figure, figure } from "../gateway/evidence/basis.ts";
import { type Proposal, proposalsOf } from "../gateway/evidence/proposals.ts";
import { type Syntax, withArgs } from "./args.ts";
import {
  loadPrices,
  loadStats,
  parseSince,
  type ReportOptions,
  reportSettings,
  showCount,
  showMoney,
  showShare,
  SINCE_OPTION,
  TEAM_OPTION,
} from "./evidence.ts";
import { formatCount } from "./quantities.ts";
import { loadSettings } from "./settings.ts";
import { openLedger } from "./state.ts";
import { columns, printable, printJson, printLine, warn } from "./terminal.ts";

/** As many as fit on a screen. `--json` has them all. */
const SHOWN_PROPOSALS = 6;
const BAR_WIDTH = 30;
const CLEAR_LINE = "\r\x1b[K";

export const syntax: Syntax = {
  name: "plan",
  description: "Replay your Claude Code and Codex sessions offline, and rank what would have cut " +
    "their cost. Nothing is changed or sent.",
  options: {
    ...SINCE_OPTION,
    ...TEAM_OPTION,
    "--json": "print every proposal, with its basis, as JSON",
  },
};

/** `caveman plan`. */
export function run(args: string[]): Promise<number> {
  return withArgs<ReportOptions>(syntax, args, async (options) => {
    const since = parseSince(options.since);
    const plan = await (options.team ? loadTeamPlan : loadPlan)(since);
    await (options.json ? printJson(plan) : printLine(report(plan, since)));
  });
}

/** Transcripts stay on each member's machine, so only the ledger's proposals can be made. */
async function loadTeamPlan(since?: string): Promise<Plan> {
  const settings = await reportSettings(true);
  const stats = await loadStats(settings, since, true);
  const proposals = proposalsOf(stats, loadPrices(settings));
  return { catalogue: stats.catalogue, agents: [], proposals };
}

async function loadPlan(since?: string): Promise<Plan> {
  const settings = await loadSettings(), { home, exclude, toon, sparseNumbers } = settings;
  // Opening a ledger would create one.
  await using ledger = existsSync(join(home, "ledger.db"))
    ? await openLedger(settings, warn)
    : undefined;
  let shown: number | undefined;
  try {
    return await planOf({
      place: { env: Deno.env.toObject(), cwd: Deno.cwd(), userHome: homedir() },
      prices: loadPrices(settings),
      engine: { exclude, toon, sparseNumbers },
      ledger,
      since,
      onProgress(share) {
        const percent = Math.floor(share * 100);
        if (percent === shown) return;
        shown = percent;
        const bar = "#".repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, "-");
        showProgress(`Replaying sessions [${bar}] ${percent}%`);
      },
    });
  } finally {
    showProgress("");
  }
}

function showProgress(line: string): void {
  if (Deno.stderr.isTerminal()) Deno.stderr.writeSync(encode(CLEAR_LINE + line));
}

function report({ agents, proposals, catalogue }: Plan, since?: string): string {
  const isReplayed = agents.some(({ requests }) => requests.value);
  const isEmpty = agents.length > 0 && !isReplayed &&
    !agents.some(({ wrappedSessions }) => wrappedSessions.value);
  const period = since ? ` since ${since}` : "";
  const more = proposals.length - SHOWN_PROPOSALS;
  return [
    isEmpty &&
    [`No session${period} was found in:`, ...agents.flatMap(({ folders }) => folders)].join("\n  "),
    isReplayed && `Your sessions${period}, replayed offline. Nothing was changed or sent.`,
    ...agents.map(surveyOf),
    proposals.length
      ? "What to change, by headroom: what each would have saved on top of the others."
      : isEmpty
      ? "Start one with caveman claude or caveman codex."
      : "There is nothing to propose.",
    ...proposals.slice(0, SHOWN_PROPOSALS).map(entryOf),
    more > 0 && `See ${more} more with --json.`,
    (isReplayed || proposals.length) &&
    `Money is at list prices (${catalogue.name} ${catalogue.version}, ${catalogue.date}), ` +
      "not an invoice.\nHeadroom is an estimate: a replay cannot show how a model would react.",
  ].filter(Boolean).join("\n\n");
}

/** An agent's part of the report, which is empty if nothing of it was found. */
function surveyOf(survey: Survey): string {
  const { title, sessions, requests, inputTokens, spend, saving: { money, tokens } } = survey;
  const count = ({ value }: Figure, noun: string): string => formatCount(value!, noun);
  const share = (part: Figure, whole: Figure): string =>
    `(${showShare(figure("inferred", part.value! / whole.value!))})`;
  const [spent, saved] = money.value === null
    ? ["unpriced", "unpriced"]
    : [showMoney(spend), `${showMoney(money)} ${share(money, spend)}`];
  const table = requests.value && columns([
    ["Replayed", `${count(sessions, "session")}, ${count(requests, "request")}`, requests.basis],
    ["Spent", `${spent}, ${showCount(inputTokens)} input tokens`, spend.basis],
    [
      "Caveman would have saved",
      `${saved}, ${showCount(tokens)} tokens ${share(tokens, inputTokens)}`,
      money.basis,
    ],
  ], "  ");
  const models = printable(survey.unpricedModels.join(", "));
  const notes = ([
    [survey.wrappedSessions, "session", "already went through Caveman; see caveman stats"],
    [survey.unpriced, "request", `had no known price; add ${models} to CAVEMAN_HOME/prices.json`],
    [survey.malformedLines, "malformed line", "skipped"],
    [survey.unreadableFiles, "file", "could not be read"],
  ] as const).filter(([{ value }]) => value)
    .map(([many, noun, note]) => `  ${count(many, noun)} ${note}.`);
  return table || notes.length ? [title, table, ...notes].filter(Boolean).join("\n") : "";
}

function entryOf(
  { title, reason, next, headroom: { money, tokens } }: Proposal,
  i: number,
): string {
  const amount = money.value === null ? "unpriced" : showMoney(money);
  return `${i + 1}. ${printable(title)}\n` + columns([
    ["Headroom", `${amount}, ${showCount(tokens)} tokens (${money.basis})`],
    ["Why", reason],
    ["Next", next],
  ], "   ");
}
