import { AGENTS } from "../agents/registry.ts";
import { type Syntax, withArgs } from "./args.ts";
import { COMMANDS } from "./commands.ts";
import { type Menus, SCRIPTS } from "./completion_scripts.ts";
import { print } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

export const syntax: Syntax = {
  name: "completions",
  description: "Print the script that completes Caveman's commands in a shell.",
  operands: { "<shell>": "bash, zsh or fish" },
  choices: Object.keys(SCRIPTS),
  footer: `To load it, add one line to the shell's start-up file:
  bash  eval "$(caveman completions bash)"
  zsh   eval "$(caveman completions zsh)"   (after compinit)
  fish  caveman completions fish | source`,
};

/** `caveman completions`. */
export function run(args: string[]): Promise<number> {
  return withArgs(syntax, args, async (_, [shell]) => {
    if (!Object.hasOwn(SCRIPTS, shell)) {
      throw new UsageError(`There are no completions for "${shell}". Use bash, zsh or fish.`);
    }
    await print(SCRIPTS[shell](await menus()));
  });
}

async function menus(): Promise<Menus> {
  const all: Menus = new Map();
  const menu = (path: string) =>
    all.getOrInsertComputed(path, () => new Map([["--help", "show the help"]]));
  const add = ({ name, description, options = {}, choices = [] }: Syntax): void => {
    let path = "caveman";
    for (const word of name.split(" ")) {
      const isLast = `${path} ${word}` === `caveman ${name}`;
      menu(path).set(word, isLast ? description : `More commands, such as ${name}`);
      path += ` ${word}`;
    }
    const own = menu(path);
    for (const [flag, help] of Object.entries(options)) own.set(/--[\w-]+/.exec(flag)![0], help);
    for (const choice of choices) {
      const inherited = { name: `${name} ${choice}`, description: "", options };
      add(typeof choice === "string" ? inherited : choice);
    }
  };

  menu("caveman").set("--version", "show the version");
  for (const { profile } of AGENTS) {
    for (const name of [profile.name, `wrap ${profile.name}`]) {
      add({ name, description: `Launch ${profile.title}` });
    }
  }
  for (const [name, [load, summary]] of Object.entries(COMMANDS)) {
    if (summary) add({ ...(await load()).syntax, name, description: summary });
  }
  return all;
}
