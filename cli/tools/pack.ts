import type { Engine } from "../../engine/engine.ts";
import type { PackSource } from "../../engine/pack.ts";
import { type Syntax, withArgs } from "../args.ts";
import { loadSettings } from "../settings.ts";
import { openEngine } from "../state.ts";
import { print, printJson, warn } from "../terminal.ts";
import { UsageError } from "../usage_error.ts";
import { readText } from "./input.ts";

const DEFAULT_BUDGET = "2000";

export const syntax: Syntax = {
  name: "tools pack",
  description: "Print the passages that matter most to a query, within a budget of tokens.",
  operands: { "[sources...]": "files, handles or ccr:// pointers; stdin if absent or -" },
  options: {
    "--query <words>": "what the pack is for",
    "--budget <tokens>": `the most tokens to print, by o200k_base (default: ${DEFAULT_BUDGET})`,
    "--prefer <source...>": "give priority to the sources that follow",
    "--json": "print the pack with its parts and what was left out",
  },
};

interface Options {
  query?: string;
  budget?: string;
  prefer?: string[];
  json?: boolean;
}

/** `caveman tools pack`. */
export function run(args: string[]): Promise<number> {
  return withArgs<Options>(syntax, args, async (options, operands) => {
    const { query, budget = DEFAULT_BUDGET, prefer = [], json } = options;
    if (!/^\d+$/.test(budget)) {
      throw new UsageError(`--budget must be a number of tokens, not "${budget}".`);
    }
    await using state = openEngine(await loadSettings(), warn);
    const names = new Set([...operands, ...prefer]);
    const sources: PackSource[] = [];
    for (const name of names.size ? names : ["-"]) {
      sources.push({ ...await read(state.engine, name), priority: Number(prefer.includes(name)) });
    }
    const pack = await state.engine.pack(sources, { query, budget: Number(budget) });
    if (!pack.parts.length) {
      warn("No passage both matches and fits. Try other words, or a larger --budget.");
    }
    await (json ? printJson({ ...pack, basis: "o200k_base" }) : print(pack.text));
  });
}

async function read(engine: Engine, name: string): Promise<PackSource> {
  if (/^ccr(_|:\/\/)\w+$/.test(name)) return { name, text: await engine.retrieve(name) };
  const text = await readText(name);
  return name === "-"
    ? { name: "stdin", text }
    : { name, text, time: Deno.statSync(name).mtime?.getTime() };
}
