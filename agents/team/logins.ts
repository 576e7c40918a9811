import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../builders/reading.ts";
import { replaceFile } from "../native/replace_file.ts";
import type { Login } from "./client.ts";

/** The login that is saved for exactly this address, if any. */
export function readLogin(home: string, url: string): Login | undefined {
  const key = readText(pathOf(home, url)).trim();
  return isKey(key) ? { url, key } : undefined;
}

/** Whether a login is saved for any address. */
export function hasLogin(home: string): boolean {
  const folder = join(home, "logins");
  return existsSync(folder) && readdirSync(folder).length > 0;
}

/** Saves a login where only its owner can read it. */
export function saveLogin(home: string, { url, key }: Login): void {
  const path = pathOf(home, url);
  if (existsSync(path)) Deno.chmodSync(path, 0o600);
  replaceFile(path, `${key}\n`);
}

/** Returns whether there was one. */
export function removeLogin(home: string, url: string): boolean {
  const existed = existsSync(pathOf(home, url));
  rmSync(pathOf(home, url), { force: true });
  return existed;
}

/** Whether text can stand in a header and a path as it is. */
export function isKey(text: string): boolean {
  return /^[\w-]{1,200}$/.test(text);
}

function pathOf(home: string, url: string): string {
  return join(home, "logins", encodeURIComponent(url));
}
