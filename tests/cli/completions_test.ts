import assert from "node:assert/strict";
import { COMMANDS } from "../../cli/commands.ts";
import { assertOneLine, Cli } from "../support/cli.ts";

/** What bash offers at the end of a line. */
async function offered(script: string, line: string) {
  const program = `source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    _caveman; echo "\${COMPREPLY[@]}"`;
  const args = ["-c", program, "bash", script, ...line.split(" ")];
  const { stdout } = await new Deno.Command("bash", { args }).output();
  return new TextDecoder().decode(stdout).trim();
}

async function bashScript(cli) {
  return cli.write("caveman.bash", (await cli.run(["completions", "bash"])).stdout);
}

Deno.test("bash completes commands, agents and actions, and leaves files to the shell", async () => {
  using cli = new Cli();
  const script = await bashScript(cli);
  const cases = {
    "caveman sta": "start status stats",
    "caveman cla": "claude",
    "caveman wrap --off cod": "codex",
    "caveman tools re": "retrieve remember rewrite",
    "caveman config get --j": "--json",
    "caveman team member acme --ro": "--role",
    "caveman tools compress ": "",
    "caveman claude sta": "",
    "caveman launch-": "",
  };
  for (const [line, words] of Object.entries(cases)) {
    assert.equal(await offered(script, line), words, line);
  }
});

Deno.test("every option in a command's help is completed", async () => {
  using cli = new Cli();
  const script = await bashScript(cli);
  for (const name of Object.keys(COMMANDS).filter((name) => COMMANDS[name][1])) {
    const { stdout } = await cli.run([...name.split(" "), "--help"]);
    const flags = [...stdout.matchAll(/^ {2}(--[\w-]+)/gm)].map(([, flag]) => flag);
    assert.equal(await offered(script, `caveman ${name} --`), ["--help", ...flags].join(" "), name);
  }
});

Deno.test("another shell is refused in one line", async () => {
  using cli = new Cli();
  assertOneLine(await cli.run(["completions", "tcsh"]), 2, /bash, zsh or fish/);
});
