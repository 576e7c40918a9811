import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { foldersUp } from "../../hooks/paths.ts";
import type { Env } from "../launch/environment.ts";
import { readText } from "./reading.ts";

/** The variables in a `.env` file. */
export function readDotenv(path: string): Env {
  return { ...parseEnv(readText(path)) } as Env;
}

/** The nearest folder, from this one up, that holds `name`. */
export function folderWith(name: string, folder: string): string | undefined {
  return foldersUp(folder).find((each) => existsSync(join(each, name)));
}

/** A path whose leading `~` is spelled out. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}
