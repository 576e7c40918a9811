import { type Call, commandOf } from "../../engine/results/call.ts";
import { printedBy } from "../../engine/results/shell.ts";

/** A longer command is a script, which no one program's name describes. */
const MAX_CHARACTERS = 2000;
/** Programs whose first argument is a subcommand. Any other's may be a secret. */
const HAS_SUBCOMMANDS = new Set(
  `apt apt-get aws az bazel brew bun bundle cargo composer deno docker dotnet flutter gcloud gh git
   go gradle gradlew helm just kubectl make mise mix mvn mvnw npm npx pip pip3 pnpm podman poetry
   rails rake swift terraform uv yarn`.split(/\s+/),
);
/** Commands that prepare for another, and print next to nothing. */
const PREPARES = /^(cd|pushd|popd|export|unset|set|source|\.|sleep|echo|mkdir|true)$/;
/** What may stand before a program: variables, and programs that only start it. */
const LEADS = /^(\w+=|(env|time|timeout|sudo|nice|\d+[smh]?)$)/;
/** A word with its quotes, or what ends a command. */
const TOKEN = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|>&|[^\s;&|"'\\])+|&&|\|\||[;&\n]|\|/gs;
/** The argument with which a script of Codex's code mode runs a command. */
const IN_SCRIPT = /\bcmd"?:\s*(?:"((?:[^"\\]|\\.)*)"|'([^'\\]*)')/g;

/**
 * The program and subcommand that a call runs, and never an argument. There is none for a call
 * that reads files, or whose output may come from several programs.
 */
export function commandName(call: Call): string | undefined {
  const given = commandOf(call);
  if (!given || given.length > MAX_CHARACTERS || printedBy(given) !== "output") return undefined;
  const command = "input" in call.input ? commandIn(given) : given.replace(/^\S*sh -l?c /, "");
  // Where a word ends is not plain in a substitution, a comment or an unclosed quote.
  if (/[`#]|\$[({']/.test(command) || command.replace(TOKEN, "").trim()) return undefined;
  const commands: string[][] = [[]];
  for (const token of command.match(TOKEN) ?? []) {
    if (/^[;&|\n]/.test(token)) commands.push([]);
    else if (commands.at(-1)!.length || !LEADS.test(token)) commands.at(-1)!.push(token);
  }
  const [only, ...others] = commands.filter(([first]) => first && !PREPARES.test(first));
  if (!only || others.length) return undefined;
  const program = only[0].split("/").at(-1)!, subcommand = only[1] ?? "";
  if (!/^\w[\w.+-]{0,30}$/.test(program)) return undefined;
  const isSubcommand = HAS_SUBCOMMANDS.has(program) && /^[a-z][a-z-]{0,19}$/.test(subcommand);
  return isSubcommand ? `${program} ${subcommand}` : program;
}

/** The commands of a script, one to a line. Escapes that do not bear on their words stay. */
function commandIn(script: string): string {
  return [...script.matchAll(IN_SCRIPT)]
    .map(([, double, single]) =>
      single ?? double.replace(/\\(["\\n])/g, (_, escaped) => escaped === "n" ? "\n" : escaped)
    ).join("\n");
}
