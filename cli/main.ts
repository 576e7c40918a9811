import manifest from "../deno.json" with { type: "json" };
import { messageOf } from "../engine/errors.ts";
import { COMMANDS } from "./commands.ts";
import { confine } from "./permissions.ts";
import { columns, printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

const HELP_FLAGS = ["--help", "-h"];
const VERSION_FLAGS = ["--version", "-V", "-v"];

/** Runs the command line and resolves to its exit code. A failure is one line on stderr. */
export async function main(args: string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    warn(messageOf(error));
    if (Deno.env.get("CAVEMAN_DEBUG")) console.error(error);
    return error instanceof UsageError ? 2 : 1;
  }
}

async function dispatch(args: string[]): Promise<number> {
  for (const [name, [load]] of Object.entries(COMMANDS)) {
    const words = name.split(" ");
    if (words.every((word, i) => word === args[i])) {
      const rest = args.slice(words.length);
      await confine(name, rest);
      return (await load()).run(rest);
    }
  }

  const [first = "--help", ...rest] = args;
  if (first === "help") return dispatch([...rest, "--help"]);
  if (HELP_FLAGS.includes(first)) return show(help());
  if (VERSION_FLAGS.includes(first)) return show(`caveman ${manifest.version}`);
  if (first.startsWith("-")) {
    throw new UsageError(`Unknown option ${first}. Options follow a command: see caveman --help.`);
  }

  const group = listed(`${first} `);
  if (group.length === 0) return dispatch(["wrap", ...args]);
  if (HELP_FLAGS.includes(rest[0])) return show(`Commands:\n${columns(group, "  ")}`);
  const choices = group.map(([name]) => `caveman ${name}`).join(" or ");
  throw new UsageError(`"${args.slice(0, 2).join(" ")}" is not a command. Use ${choices}.`);
}

async function show(text: string): Promise<number> {
  await printLine(text);
  return 0;
}

/** The name and summary of each listed command whose name starts with `prefix`. */
function listed(prefix = ""): string[][] {
  return Object.entries(COMMANDS).flatMap(([name, [, summary]]) =>
    summary && name.startsWith(prefix) ? [[name, summary]] : []
  );
}

function help(): string {
  return `Caveman cuts the tokens that coding agents spend, and keeps every original.

Usage:
  caveman AGENT [args]    Work as usual, with shorter tool results: caveman claude
  caveman COMMAND [args]

Commands:
${columns(listed(), "  ")}

Options:
  -h, --help     Show this help; after a command, show that command's
  -V, --version  Show the version`;
}
