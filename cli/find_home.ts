import { statOf, within } from "../hooks/paths.ts";

export const OWNER_ONLY = 0o700;

const WINDOWS = Deno.build.os === "windows";
/** A path that is relative, or has an empty name, `.` or `..` in it. */
const UNRESOLVED = /^(?!\/|[A-Za-z]:\\)|[\\/]\.{0,2}(?:[\\/]|$)/;

/** What `openHome` gives. A home that is ready is found without the modules that make one. */
export async function findHome(): Promise<string> {
  const user = Deno.env.get(WINDOWS ? "USERPROFILE" : "HOME") ?? "";
  const home = Deno.env.get("CAVEMAN_HOME") || within(user, ".caveman");
  const entry = UNRESOLVED.test(home) ? undefined : statOf(home);
  const isReady = entry?.isDirectory && (WINDOWS || (entry.mode! & 0o777) === OWNER_ONLY);
  return isReady ? home : (await import("./home.ts")).openHome();
}
