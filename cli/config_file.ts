import { CavemanError, messageOf } from "../engine/errors.ts";
import { within } from "../hooks/paths.ts";

/** A file's values, unchecked, by dotted key. */
export type Entries = Map<string, unknown>;

/** Where the user's own settings are kept. */
export function configPath(home: string): string {
  return within(home, "config.json");
}

/** The entries of a settings file, or `undefined` if there is no such file. */
export async function readConfig(path: string): Promise<Entries | undefined> {
  let text: string;
  try {
    text = new TextDecoder().decode(Deno.readFileSync(path));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw new CavemanError(`Cannot read ${path} (${messageOf(error)}). Fix or remove it.`);
  }

  let json: unknown;
  try {
    json = JSON.parse(text.trim() || "{}");
  } catch {
    throw new CavemanError(`${path}${await syntaxFault(text)}. Fix it, or remove the file.`);
  }
  if (!isObject(json)) {
    throw new CavemanError(`${path}:1:1: not a JSON object. Fix it, or remove the file.`);
  }
  return new Map(flatten(json));
}

/** Replaces a settings file in one step. If it is a symbolic link, the link stays. */
export async function writeConfig(path: string, entries: Entries): Promise<void> {
  const { replaceFile } = await import("../agents/native/replace_file.ts");
  try {
    replaceFile(path, `${JSON.stringify(nest(entries), null, 2)}\n`);
  } catch (error) {
    throw new CavemanError(
      `Cannot write ${path} (${messageOf(error)}). Check its folder's permissions and free space.`,
    );
  }
}

/** The place and kind of the first fault. `JSON.parse` often names no place. */
async function syntaxFault(text: string): Promise<string> {
  if (text.includes("\0")) return ":1:1: not saved as UTF-8";
  const jsonc = await import("jsonc-parser");
  const faults: string[] = [];
  jsonc.visit(text, {
    onError(code, _offset, _length, line, column) {
      const kind = jsonc.printParseErrorCode(code).replace(/\B[A-Z]/g, " $&").toLowerCase();
      faults.push(`:${line + 1}:${column + 1}: not valid JSON (${kind})`);
    },
  }, { disallowComments: true });
  return faults[0] ?? ": not valid JSON";
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function flatten(object: Record<string, unknown>, prefix = ""): [string, unknown][] {
  return Object.entries(object).flatMap(([name, value]) =>
    isObject(value) ? flatten(value, `${prefix}${name}.`) : [[prefix + name, value]]
  );
}

function nest(entries: Entries): Record<string, unknown> {
  const root: Record<string, unknown> = Object.create(null);
  for (const [key, value] of entries) {
    const names = key.split(".");
    const last = names.pop()!;
    let parent = root;
    for (const name of names) {
      const child = parent[name];
      parent = parent[name] = isObject(child) ? child : Object.create(null);
    }
    parent[last] = value;
  }
  return root;
}
