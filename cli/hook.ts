import { join } from "node:path";
import { CavemanError, messageOf } from "../engine/errors.ts";
import type { HookContext } from "../hooks/context.ts";
import { Conversations } from "../hooks/conversations.ts";
import { AGENT_EVENTS, HOOK_EVENTS, type HookAgent, type HookEvent } from "../hooks/events.ts";
import { type HookInput, parseHookInput, readHookText } from "../hooks/input.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { printLine, warn } from "./terminal.ts";

const HELP = `Usage: caveman hook ${HOOK_EVENTS.join("|")} [options]

Answer an agent's event. Agents call this, with JSON on stdin.

Options:
  --agent <name>    ${Object.keys(AGENT_EVENTS).join(", ")} (default: claude)
  --then <command>  with statusline: run your own statusline command first
  -h, --help        show this help`;

interface Options {
  event: HookEvent;
  agent: HookAgent;
  /** The user's own statusline command. */
  chained?: string;
}

/** `caveman hook`. Once its command line is understood, it exits 0 whatever happens. */
export async function run(args: string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) return printLine(HELP).then(() => 0);
  const options = parseOptions(args);
  const text = await readHookText(Deno.stdin).catch(ignore) ?? "";
  const { chained } = options;
  const chain = chained ? await import("../hooks/chain.ts") : undefined;
  const answers = [chain?.runStatusline(chained!, text), answer(options, text)];
  for (const pending of answers.map((each) => each?.catch(ignore))) {
    const line = await pending;
    if (line) await printLine(line);
  }
  return 0;
}

async function answer({ event, agent }: Options, text: string): Promise<string | undefined> {
  const input = parseHookInput(text);
  const binding = AGENT_EVENTS[agent].find(({ hook }) => hook === event);
  if (!input || (!binding && event !== "statusline")) return undefined;
  const settings = await loadSettings();
  const { home, style, recall, mode } = settings;
  using conversations = new Conversations(join(home, "hooks.db"));
  const paths = { store: join(home, "store.db"), ledger: join(home, "ledger.db") };
  const context: HookContext = { conversations, paths, style, recall, mode };
  const reply = (field: string, value: unknown): string | undefined =>
    value === undefined
      ? undefined
      : JSON.stringify({ hookSpecificOutput: { hookEventName: binding?.event, [field]: value } });

  switch (event) {
    case "session-start": {
      // What must be ready before the first request, such as a gateway, is started here.
      const { onSessionStart } = await import("../hooks/session_start.ts");
      return reply("additionalContext", await onSessionStart(input, context));
    }
    case "prompt": {
      const { onPrompt } = await import("../hooks/prompt.ts");
      return reply("additionalContext", await onPrompt(input, context));
    }
    case "post-tool":
      return reply("updatedToolOutput", await shorten(input, settings, conversations));
    case "statusline":
      return await (await import("../hooks/stats.ts")).statusline(input, context);
  }
}

async function shorten(
  input: HookInput,
  settings: Settings,
  conversations: Conversations,
): Promise<unknown> {
  const { isRouted } = await import("../hooks/routing.ts");
  if (settings.mode === "record" || isRouted(Deno.env.toObject())) return undefined;
  const { openEngine } = await import("./state.ts");
  const { onPostTool } = await import("../hooks/post_tool.ts");
  await using state = openEngine(settings, warn, input.cwd);
  return await onPostTool(input, state.engine, conversations);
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
    else refuse(`${flag} is not an option of ${event}`);
  }
  if (!Object.hasOwn(AGENT_EVENTS, options.agent)) refuse(`"${options.agent}" has no hooks`);
  return options;
}

/** A hook's failure must not reach the agent, which shows stderr only on request. */
function ignore(error: unknown): undefined {
  warn(messageOf(error));
}
