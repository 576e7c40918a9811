import { CavemanError } from "../engine/errors.ts";
import { foldersUp, within } from "../hooks/paths.ts";
import { configPath, type Entries, readConfig } from "./config_file.ts";
import { findHome } from "./find_home.ts";
import { isFamily, type Setting, settingOf, SETTINGS } from "./setting_table.ts";
import { warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

type Table = typeof SETTINGS;
type Checked<Field extends keyof Table> = NonNullable<ReturnType<Table[Field]["check"]>>;
type Values = {
  -readonly [Field in keyof Table]: Table[Field] extends { default: unknown } ? Checked<Field>
    : Record<string, Checked<Field>>;
};

/** A value in force, and its source: `default`, a file's path, a variable's name or `flag`. */
export interface Sourced {
  value: unknown;
  source: string;
}

/** The settings in force: `mode`, `exclude`, `budget`, `upstreams`, and where state is kept. */
export interface Settings extends Values {
  home: string;
  /** Each value with where it came from, by dotted key. */
  sources: Map<string, Sourced>;
}

/** Values from the command line, unchecked. A family, such as `upstreams`, is a record by name. */
export type Flags = { [Field in keyof Table]?: unknown };

const PROJECT_FILE = ".caveman.json";
/** Of every setting's variable. */
const VARIABLE_START = "CAVE";

/**
 * Reads the settings, and creates the home. Flags beat the environment, which beats config.json.
 * The nearest `.caveman.json` can turn off what no flag asks for, and can do nothing else.
 */
export async function loadSettings(flags: Flags = {}): Promise<Settings> {
  const home = await findHome();
  const sources = new Map<string, Sourced>();
  const set = (key: string, value: unknown, source: string) => sources.set(key, { value, source });

  for (const setting of Object.values<Setting>(SETTINGS)) {
    if (!isFamily(setting)) set(setting.key, setting.default, "default");
  }
  const path = configPath(home);
  for (const [key, raw] of await readConfig(path) ?? []) {
    if (settingOf(key)) set(key, checked(key, raw, path), path);
    else warn(`${path}: ${notASetting(key)} It is ignored.`);
  }
  for (const [key, variable, raw] of environmentEntries()) {
    set(key, checked(key, raw, variable), variable);
  }
  await applyProject(sources);
  for (const [key, raw] of flagEntries(flags)) set(key, checked(key, raw), "flag");

  return { home, sources, ...valuesOf(sources) };
}

/** The checked value of a key. With no `source`, it was typed, and a fault is a `UsageError`. */
export function checked(key: string, raw: unknown, source?: string): unknown {
  const setting = settingOf(key);
  const value = setting?.check(raw);
  if (value !== undefined) return value;
  const fault = setting ? `${key} must be ${setting.expects}.` : notASetting(key);
  throw source ? new CavemanError(`${source}: ${fault} Fix or remove it.`) : new UsageError(fault);
}

/** The message for an unknown key. */
export function notASetting(key: string): string {
  return `${key} is not a setting (caveman config --help lists them).`;
}

function* environmentEntries(): Generator<[key: string, variable: string, raw: string]> {
  for (const [variable, raw] of Object.entries(Deno.env.toObject())) {
    if (!raw || !variable.startsWith(VARIABLE_START)) continue;
    for (const setting of Object.values<Setting>(SETTINGS)) {
      const prefix = setting.variable.replace(/NAME$/, "");
      if (isFamily(setting) ? !variable.startsWith(prefix) : variable !== prefix) continue;
      const name = variable.slice(prefix.length).toLowerCase().replaceAll("_", "-");
      yield [keyOf(setting, name), variable, raw];
    }
  }
}

function* flagEntries(flags: Flags): Generator<[key: string, raw: unknown]> {
  for (const [field, setting] of Object.entries<Setting>(SETTINGS)) {
    const given = flags[field as keyof Flags];
    if (given === undefined) continue;
    if (!isFamily(setting)) yield [setting.key, given];
    else for (const [name, raw] of Object.entries(given!)) yield [keyOf(setting, name), raw];
  }
}

async function applyProject(sources: Map<string, Sourced>): Promise<void> {
  const [path, entries] = await nearestProject(Deno.cwd()) ?? ["", []];
  for (const [key, raw] of entries) {
    const turnOff = settingOf(key)?.turnOff;
    if (!turnOff) {
      // Quoted, because the key is a stranger's text on its way to a terminal.
      warn(`${path}: ${JSON.stringify(key)} is ignored: a project can only turn things off.`);
      continue;
    }
    const current = sources.get(key)!.value;
    const value = turnOff(current, checked(key, raw, path));
    if (String(value) !== String(current)) sources.set(key, { value, source: path });
  }
}

async function nearestProject(folder: string): Promise<[string, Entries] | undefined> {
  for (const path of foldersUp(folder).map((each) => within(each, PROJECT_FILE))) {
    const entries = await readConfig(path);
    if (entries) return [path, entries];
  }
}

function keyOf(setting: Setting, name: string): string {
  return setting.key.replace(/NAME$/, () => name);
}

function valuesOf(sources: Map<string, Sourced>): Values {
  const valueOf = (setting: Setting) => {
    if (!isFamily(setting)) return sources.get(setting.key)!.value;
    const prefix = keyOf(setting, "");
    const members = [...sources].filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(members.map(([key, { value }]) => [key.slice(prefix.length), value]));
  };
  const fields = Object.entries<Setting>(SETTINGS);
  return Object.fromEntries(fields.map(([field, setting]) => [field, valueOf(setting)])) as Values;
}

/** Tells the user if pixel mode is on and can do nothing. */
export function warnOfIdlePixels({ mode, pixelModels }: Settings): void {
  if (mode !== "pixel" || pixelModels.length) return;
  warn(
    "No model is listed for pixel mode, so results are compressed as usual. " +
      "List yours with: caveman config set think.pixel.models MODEL_ID",
  );
}
