import { print } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

/** What a command accepts. Keys are spelled as in its help: `[file]`, `--port <number>`. */
export interface Syntax {
  name: string;
  description: string;
  /** Help for each operand. */
  operands?: Record<string, string>;
  /** Help for each option. One whose value ends in `...` may be repeated. */
  options?: Record<string, string>;
  /** For completions: what the first operand may be. A bare word takes the same options. */
  choices?: readonly (string | Syntax)[];
  /** Text that ends the help. */
  footer?: string;
}

/**
 * Parses `args` and runs `action`, unless help was asked for. Options arrive in camel case.
 * Throws `UsageError` for what the syntax does not allow.
 */
export async function withArgs<Options>(
  syntax: Syntax,
  args: string[],
  action: (options: Options, operands: string[]) => Promise<void>,
): Promise<number> {
  if (needsNoParser(syntax, args)) return action({} as Options, args).then(() => 0);
  const { Command, CommanderError } = await import("commander");
  const command = new Command(`caveman ${syntax.name}`).description(syntax.description);
  for (const [name, help] of Object.entries(syntax.operands ?? {})) command.argument(name, help);
  for (const [flag, help] of Object.entries(syntax.options ?? {})) command.option(flag, help);
  command.helpOption("-h, --help", "show this help");
  if (syntax.footer) command.addHelpText("after", `\n${syntax.footer}`);

  let help = "";
  command.exitOverride().configureOutput({ writeOut: (text) => help += text, writeErr() {} });
  try {
    command.parse(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) {
      // The message quotes what was typed, which may be a URL with a password.
      const cause = error.message.replace(/^error: |\.$/g, "").replace(/:\/\/[^\s']+/g, "://…");
      throw new UsageError(`${cause}. See ${command.name()} --help.`);
    }
    await print(help);
    return 0;
  }
  await action(command.opts() as Options, command.args);
  return 0;
}

/** Whether `args` are just the operands. Loading the parser takes half as long as starting Deno. */
function needsNoParser({ operands = {}, options = {} }: Syntax, args: string[]): boolean {
  const names = Object.keys(operands);
  const required = names.filter((name) => name.startsWith("<"));
  const hasDefaults = Object.keys(options).some((flag) => flag.includes("--no-"));
  return !hasDefaults && args.length >= required.length && args.length <= names.length &&
    !args.some((arg) => arg.startsWith("-"));
}
