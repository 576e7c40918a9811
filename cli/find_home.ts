import { statOf, within } from "../hooks/paths.ts";

export const OWNER_ONLY = 0o700;

const WINDOWS = Deno.build.os === "windows";
const ABSOLUTE = WINDOWS ? /^[A-Za-z]:\\/ : /^\//;
/** An empty name, `.` or `..`. */
const DETOUR = /[\\/]\.{0,2}(?:[\\/]|$)/;

/** What `openHome` gives. A home that is ready is found without the modules that make one. */
export async function findHome(): Promise<string> {
  const user = Deno.env.get(WINDOWS ? "USERPROFILE" : "HOME") ?? "";
  const home = Deno.env.get("CAVEMAN_HOME") || within(user, ".caveman");
  const entry = ABSOLUTE.test(home) && !DETOUR.test(home) ? statOf(home) : undefined;
  const isReady = entry?.isDirectory && (WINDOWS || (entry.mode! & 0o777) === OWNER_ONLY);
  return isReady ? home : (await import("./home.ts")).openHome();
}
