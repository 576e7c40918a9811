import { chmodSync, existsSync, lstatSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** Writes a file in one step. A symbolic link stays one, and a file that exists keeps its mode. */
export function replaceFile(path: string, text: string, newMode = 0o600): void {
  const target = targetOf(path);
  const draft = `${target}.${Deno.pid}.tmp`;
  Deno.mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    chmodSync(draft, statSync(target, { throwIfNoEntry: false })?.mode ?? newMode);
    Deno.renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The file behind any links, even if it does not exist yet. */
export function targetOf(path: string): string {
  if (existsSync(path)) return Deno.realPathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(Deno.realPathSync(dirname(path)), Deno.readLinkSync(path)) : path;
}
