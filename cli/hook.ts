import { CavemanError, messageOf } from "../engine/errors.ts";
import type { Totals } from "../gateway/evidence/ledger.ts";
import type { HookContext } from "../hooks/context.ts";
import { Conversations } from "../hooks/conversations.ts";
import { AGENT_EVENTS, HOOK_EVENTS, type HookAgent, type HookEvent } from "../hooks/events.ts";
import { type HookInput, parseHookInput, readHookText } from "../hooks/input.ts";
import { findHome } from "./find_home.ts";
import { columns, printLine, warn } from "./terminal.ts";

export const syntax = {
  choices: HOOK_EVENTS,
  options: {
    "--agent <name>": `${Object.keys(AGENT_EVENTS).join(", ")} (default: claude)`,
    "--then <command>": "with statusline: run your own statusline command first",
    "--start-gateway": "with session-start or prompt: start a native setup's gateway if need be",
    "-h, --help": "show this help",
  },
};

const help = (): string =>
  `Usage: caveman hook ${HOOK_EVENTS.join("|")} [options]

Answer an agent's event. Agents call this, with JSON on stdin.

Options:
${columns(Object.entries(syntax.options), "  ")}`;

/** A statusline that takes longer is out of date when it shows. */
const TEAM_ANSWER_MS = 2_000;

interface Options {
  event: HookEvent;
  agent: HookAgent;
  /** The user's own statusline command. */
  chained?: string;
  startsGateway?: boolean;
}

/** What an event does: the fields of its reply, or a line to print, or nothing. */
type Handler = (
  input: HookInput,
  context: HookContext,
  options: Options,
) => Promise<Record<string, unknown> | string | undefined>;

/** `caveman hook`, for the events that a user waits for. They never load the engine. */
export function run(args: string[]): Promise<number> {
  return runHook(args, async (input, context, { event }) => {
    if (event === "statusline") {
      return (await import("../hooks/stats.ts")).statusline(input, context);
    }
    const additionalContext = event === "session-start"
      ? await (await import("../hooks/session_start.ts")).onSessionStart(input, context)
      : await (await import("../hooks/prompt.ts")).onPrompt(input, context);
    return additionalContext && { additionalContext };
  });
}

/** Gives an agent's event to `handle`. Once the command line is understood, the exit code is 0. */
export async function runHook(args: string[], handle: Handler): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) return printLine(help()).then(() => 0);
  const options = parseOptions(args);
  const text = await readHookText(Deno.stdin).catch(ignore) ?? "";
  const { chained, startsGateway, event, agent } = options;
  const refusal = startsGateway && await import("./hook_gateway.ts")
    .then(async ({ startGateway }) => startGateway(event, agent, await findHome())).catch(ignore);
  if (refusal) return printLine(JSON.stringify(refusal)).then(() => 0);
  const chain = chained ? await import("../hooks/chain.ts") : undefined;
  const answers = [chain?.runStatusline(chained!, text), answer(options, text, handle)];
  for (const pending of answers.map((each) => each?.catch(ignore))) {
    const line = await pending;
    if (line) await printLine(line);
  }
  return 0;
}

async function answer(
  options: Options,
  text: string,
  handle: Handler,
): Promise<string | undefined> {
  const { event, agent } = options;
  const input = parseHookInput(text);
  const binding = AGENT_EVENTS[agent].find(({ hook }) => hook === event);
  if (!input || (!binding && event !== "statusline")) return undefined;
  const home = await findHome();
  using conversations = new Conversations(`${home}/hooks.db`);
  const context: HookContext = {
    conversations,
    paths: { store: `${home}/store.db`, ledger: `${home}/ledger.db` },
    configuredLevel: async () => (await (await import("./settings.ts")).loadSettings()).style,
    teamTotals: (session) => teamTotals(home, session),
  };
  const reply = await handle(input, context, options);
  if (typeof reply !== "object") return reply;
  return JSON.stringify({ hookSpecificOutput: { hookEventName: binding?.event, ...reply } });
}

/** A launch names its gateway in the environment, so no settings need be read. */
async function teamTotals(home: string, session: string): Promise<Totals | undefined> {
  const gateway = Deno.env.get("CAVE_GATEWAY_URL");
  if (!gateway || !session || !Deno.env.has("CAVEMAN_OUTER_URL")) return undefined;
  const { chosenTeam } = await import("./team_client.ts");
  return chosenTeam({ home, gateway }, { timeoutMs: TEAM_ANSWER_MS })?.totals({ session });
}

/** By hand, as the parser of the other commands would take a third of a hook's time to load. */
function parseOptions([name, ...args]: string[]): Options {
  // Not a `UsageError`: to an agent, exit code 2 means "block the user's prompt".
  const refuse = (cause: string): never => {
    throw new CavemanError(`${cause}. See caveman hook --help.`);
  };
  const event = HOOK_EVENTS.find((each) => each === name) ??
    refuse(name ? `"${name}" is not an event` : "No event was named");
  const options: Options = { event, agent: "claude" };
  while (args.length) {
    const [flag, attached] = args.shift()!.split(/=(.*)/s);
    const value = (): string => attached ?? args.shift() ?? refuse(`${flag} needs a value`);
    if (flag === "--agent") options.agent = value() as HookAgent;
    else if (flag === "--then" && event === "statusline") options.chained = value();
    else if (flag === "--start-gateway" && event !== "statusline") options.startsGateway = true;
    else refuse(`${flag} is not an option of ${event}`);
  }
  if (!Object.hasOwn(AGENT_EVENTS, options.agent)) refuse(`"${options.agent}" has no hooks`);
  return options;
}

/** A hook's failure must not reach the agent, which shows stderr only on request. */
function ignore(error: unknown): undefined {
  warn(messageOf(error));
}
