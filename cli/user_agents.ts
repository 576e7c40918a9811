import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, AGENTS } from "../agents/registry.ts";
import { CavemanError, messageOf } from "../engine/errors.ts";
import { COMMANDS } from "./commands.ts";

/** The words after `caveman` that no agent may have as its name. */
export const COMMAND_WORDS = ["help", ...Object.keys(COMMANDS).map((name) => name.split(" ")[0])];

/** The names of the profiles that the user has added. */
export function userAgentNames(home: string): string[] {
  const folder = join(home, "agents");
  const files = existsSync(folder) ? readdirSync(folder).sort() : [];
  return files.flatMap((file) => /^([^.].*)\.json$/.exec(file)?.[1] ?? []);
}

/** Reads and checks one of them. Only this loads the validator. */
export async function loadUserAgent(home: string, name: string): Promise<Agent> {
  const source = join(home, "agents", `${name}.json`);
  const { compile } = await import("../agents/compile.ts");
  const taken = [...COMMAND_WORDS, ...AGENTS.map(({ profile }) => profile.name)];
  const profile = compile(readJson(source), { source, taken, hasBuilder: false });
  if (profile.name !== name) throw new CavemanError(`${source}: name: must match the file's name.`);
  return { profile };
}

function readJson(path: string): unknown {
  try {
    // Trimming also drops a byte order mark.
    return JSON.parse(readFileSync(path, "utf8").trim());
  } catch (error) {
    throw new CavemanError(`${path} cannot be read as JSON (${messageOf(error)}). Fix it.`);
  }
}
