import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CavemanError, messageOf } from "../engine/errors.ts";
import { OWNER_ONLY } from "./find_home.ts";

const OTHERS = 0o077;
/** Marks a folder that is shared on purpose, as /tmp is. Its mode is not ours to change. */
const STICKY = 0o1000;

/** The folder that holds all state, created if need be and closed to other users. */
export function openHome(): string {
  const named = Deno.env.get("CAVEMAN_HOME") || "~/.caveman";
  const home = resolve(/^~([\\/]|$)/.test(named) ? join(homedir(), named.slice(1)) : named);
  try {
    Deno.mkdirSync(home, { recursive: true, mode: OWNER_ONLY });
    const mode = Deno.build.os === "windows" ? OWNER_ONLY : Deno.statSync(home).mode!;
    if (mode & OTHERS && !(mode & STICKY)) Deno.chmodSync(home, OWNER_ONLY);
  } catch (error) {
    throw new CavemanError(
      `Cannot keep state in ${home} (${messageOf(error)}). Set CAVEMAN_HOME to a folder of yours.`,
    );
  }
  return home;
}
