import { CavemanError } from "../engine/errors.ts";
import { Upstreams } from "../gateway/providers/upstreams.ts";
import { type Syntax, withArgs } from "./args.ts";
import { configPath, type Entries, readConfig, writeConfig } from "./config_file.ts";
import { openHome } from "./home.ts";
import { type Setting, settingOf, SETTINGS } from "./setting_table.ts";
import { checked, loadSettings, notASetting } from "./settings.ts";
import { columns, printJson, printLine } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

interface Action {
  operands: string[];
  summary: string;
  run(operands: string[], json: boolean): Promise<void>;
}

const ACTIONS = new Map<string, Action>(Object.entries({
  list: { operands: [], summary: "show each value in force, and its source (default)", run: list },
  get: { operands: ["KEY"], summary: "print the value in force", run: get },
  set: { operands: ["KEY", "VALUE"], summary: "write a value to config.json", run: set },
  unset: { operands: ["KEY"], summary: "remove a value from config.json", run: unset },
  path: { operands: [], summary: "print where config.json is", run: () => printLine(path()) },
}));

const actionRows = [...ACTIONS].map(([name, { operands, summary }]) => [
  [name, ...operands].join(" "),
  summary,
]);
const settingRows = Object.values<Setting>(SETTINGS).map((
  { key, variable, description },
) => [key, variable, description]);

export const syntax: Syntax = {
  name: "config",
  description: "List, read and change settings.",
  operands: { "[action]": "one of the actions below", "[operands...]": "its key and value" },
  choices: [...ACTIONS.keys()],
  options: { "--json": "print JSON" },
  footer: `Actions:\n${columns(actionRows, "  ")}\n\nSettings:\n${columns(settingRows, "  ")}`,
};

/** `caveman config`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ json?: boolean }>(syntax, args, ({ json }, [name = "list", ...operands]) => {
    const action = ACTIONS.get(name);
    if (!action) {
      throw new UsageError(`"${name}" is not an action. Use ${[...ACTIONS.keys()].join(", ")}.`);
    }
    if (operands.length !== action.operands.length) {
      throw new UsageError(`Usage: caveman config ${[name, ...action.operands].join(" ")}`);
    }
    return action.run(operands, json ?? false);
  });
}

async function list(_: string[], json: boolean): Promise<void> {
  const { sources } = await loadSettings();
  if (json) return printJson(Object.fromEntries(sources));
  const rows = [...sources].map(([key, { value, source }]) => [key, spell(value), `(${source})`]);
  await printLine(columns(rows));
}

async function get([key]: string[], json: boolean): Promise<void> {
  if (!settingOf(key)) throw new UsageError(notASetting(key));
  const found = (await loadSettings()).sources.get(key);
  if (!found) throw new CavemanError(`${key} is not set. Set it with caveman config set.`);
  await (json ? printJson(found.value) : printLine(spell(found.value)));
}

function set([key, text]: string[]): Promise<void> {
  const value = checked(key, text);
  // A reserved name, such as `via`, would stop every gateway from starting.
  if (settingOf(key) === SETTINGS.upstreams) new Upstreams({ [key.split(".")[1]]: text });
  return edit((entries) => entries.set(key, value));
}

function unset([key]: string[]): Promise<void> {
  return edit((entries) => {
    if (!entries.delete(key) && !settingOf(key)) throw new UsageError(notASetting(key));
  });
}

/** Changes the file without checking its other values, so that a bad one can be repaired. */
async function edit(change: (entries: Entries) => void): Promise<void> {
  const file = path();
  const entries = await readConfig(file) ?? new Map();
  change(entries);
  await writeConfig(file, entries);
}

function path(): string {
  return configPath(openHome());
}

/** A value as `set` accepts it. */
function spell(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
