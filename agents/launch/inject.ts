import { join } from "node:path";
import { CavemanError } from "../../engine/errors.ts";
import type { Wiring } from "../builders/builder.ts";
import type { Profile } from "../profile.ts";
import type { Env } from "./environment.ts";

/** The values of the `{{cave_…}}` templates. Only a team's gateway has the last two. */
export interface Gateway {
  base_url: string;
  api_key?: string;
  org_id?: string;
}

/** A profile with its templates filled in. */
export interface Injection {
  /** The profile's own `args`. */
  args: string[];
  /** The injection's `env`. */
  variables: Env;
  /** All that the method adds, those variables included. */
  wiring: Required<Wiring>;
}

/** Renders a profile for one launch, whose files go in `folder`. `env` is the user's. */
export async function inject(
  profile: Profile,
  gateway: Gateway,
  folder: string,
  env: Env,
): Promise<Injection> {
  const values: Env = { proxy_url: gateway.base_url, ...gateway };
  const fill = (text: string) => text.replace(/\{\{cave_(\w+)\}\}/g, (_, key) => values[key] ?? "");
  const { managed, ...local } = profile.injection;
  const form = fillAll({ ...local, ...gateway.org_id && managed }, fill) as Profile["injection"];
  const variables = form.env ?? {};
  const { args = [], env: added, files = {} } = await apply(form, folder, env);
  return {
    args: profile.args?.map(fill) ?? [],
    variables,
    wiring: { args, env: { ...variables, ...added }, files },
  };
}

/** Lays `over` on `under`. Objects merge by key, and lists are joined. */
export function merge(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) return [...new Set([...under, ...over])];
  if (!isObject(under) || !isObject(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [key, merge(under[key], value)]);
  return { ...under, ...Object.fromEntries(merged) };
}

async function apply(form: Profile["injection"], folder: string, env: Env) {
  const wiring: Partial<Wiring> = {};
  switch (form.method) {
    case "env":
      return wiring;
    case "config-env-content": {
      const content = merge(await readContent(form.variable, env), form.content);
      return { ...wiring, env: { [form.variable]: JSON.stringify(content) } };
    }
    case "config-file": {
      const path = join(folder, form.file);
      // Without the `=`, a flag that takes a list would swallow the prompt.
      if (form.flag) {
        wiring.args = form.flag.startsWith("--") ? [`${form.flag}=${path}`] : [form.flag, path];
      }
      if (form.variable) wiring.env = { [form.variable]: path };
      return { ...wiring, files: { [form.file]: form.content } };
    }
    case "native-extension":
      return { ...wiring, args: [form.flag, join(folder, form.asset)] };
  }
}

/** The user's own value of a variable that holds a config, which may have comments. */
async function readContent(variable: string, env: Env): Promise<unknown> {
  if (!env[variable]?.trim()) return {};
  const { parse } = await import("jsonc-parser");
  const errors: never[] = [];
  const value = parse(env[variable], errors, { allowTrailingComma: true });
  if (errors.length === 0 && isObject(value)) return value;
  throw new CavemanError(`${variable} does not hold a JSON object. Fix it, or unset it.`);
}

/** Fills in every string. A key whose template renders empty is left out. */
function fillAll(value: unknown, fill: (text: string) => string): unknown {
  if (typeof value === "string") return fill(value);
  if (Array.isArray(value)) return value.map((item) => fillAll(item, fill));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, fillAll(item, fill)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== ""));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
