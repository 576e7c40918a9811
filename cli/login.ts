import process from "node:process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { GATEWAY_URL_RULE, gatewayUrl } from "../agents/team/address.ts";
import { TeamClient } from "../agents/team/client.ts";
import { isKey, removeLogin, saveLogin } from "../agents/team/logins.ts";
import { CavemanError } from "../engine/errors.ts";
import { type Syntax, withArgs } from "./args.ts";
import { loadSettings } from "./settings.ts";
import { printable, printLine } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

export const syntax: Syntax = {
  name: "login",
  description: "Check and save your key to a team's gateway. The key is read from a hidden " +
    "prompt, or from stdin.",
  operands: { "<url>": "the gateway's address" },
  options: { "--remove": "forget the key that is saved for it" },
};

/** `caveman login`. */
export function run(args: string[]): Promise<number> {
  // The parser's own messages would repeat the argument.
  if (args.filter((arg) => !/^(--remove|--help|-h)$/.test(arg)).length > 1) {
    throw new UsageError(
      "Give only the address: other users can read arguments. Type the key, or pipe it in.",
    );
  }
  return withArgs<{ remove?: boolean }>(syntax, args, async ({ remove }, [given]) => {
    const url = gatewayUrl(given);
    if (!url) throw new UsageError(`The address must be ${GATEWAY_URL_RULE}.`);
    const { home, gateway } = await loadSettings();
    if (remove) {
      const removed = removeLogin(home, url);
      return printLine(removed ? `Removed the key for ${url}.` : `No key is saved for ${url}.`);
    }

    const key = (await (Deno.stdin.isTerminal() ? askHidden("Key: ") : text(process.stdin))).trim();
    if (!isKey(key)) {
      const cause = key ? "That is not a key" : "No key was given";
      throw new CavemanError(`${cause}. Give only the one word that your admin issued.`);
    }
    const { organisation, member, role } = await new TeamClient({ url, key }).me();
    saveLogin(home, { url, key });
    await printLine(printable(`Logged in to ${organisation} as ${member} (${role}).`));
    if (gateway === url) return;
    await printLine(
      `To use it, set CAVE_GATEWAY_URL, or run: caveman config set gateway.url ${url}`,
    );
  });
}

/** A line from the terminal, which shows none of it. Ctrl-C and Ctrl-D give an empty one. */
async function askHidden(prompt: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(prompt);
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  process.stderr.write("\n");
  return value;
}
