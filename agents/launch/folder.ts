import { existsSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../native/replace_file.ts";
import { isLeased } from "./lease.ts";
import { carryBack, makeMirror, type Mirror, steadyName } from "./mirror.ts";

const MIRROR = "mirror.json";

/** A launch's private files, under Caveman's home. */
export class LaunchFolder {
  readonly path: string;
  /** The file that the launch's processes lock while they need the gateway. */
  readonly lease: string;
  readonly #warnings: string;
  readonly #refusals: string;
  readonly #mirrors: string;

  constructor(home: string, launch: string) {
    this.path = join(home, "launches", launch);
    this.lease = join(this.path, "lease");
    this.#warnings = join(this.path, "warnings");
    this.#refusals = join(this.path, "refusals");
    this.#mirrors = join(home, "mirrors");
  }

  create(): void {
    Deno.mkdirSync(this.path, { recursive: true, mode: 0o700 });
    for (const path of [this.lease, this.#warnings, this.#refusals]) {
      Deno.writeTextFileSync(path, "");
    }
  }

  /** Writes text or JSON files, by path. They may hold secrets, and an agent may be reading them. */
  write(files: Record<string, unknown> = {}): void {
    for (const [name, content] of Object.entries(files)) {
      const text = typeof content === "string" ? content : JSON.stringify(content);
      replaceFile(join(this.path, name), text);
    }
  }

  /** Makes a mirror, and notes it so that whoever removes the folder can settle it first. */
  mirror(mirror: Mirror): Disposable & { env: Record<string, string> } {
    const at = join(this.path, mirror.at);
    this.write({ [MIRROR]: makeMirror({ ...mirror, at }) });
    const name = steadyName(this.#mirrors, at);
    return { ...name, env: { [mirror.variable]: name.path } };
  }

  /** Gives the user what the agent saved in the mirror. Returns false if something is left. */
  settle(): boolean {
    const path = join(this.path, MIRROR);
    if (!existsSync(path)) return true;
    const mirror = JSON.parse(Deno.readTextFileSync(path));
    const complete = carryBack(mirror, (message) => this.warn(message));
    // A deletion counts once, as the user may log in again meanwhile.
    this.write({ [MIRROR]: { ...mirror, deletable: [] } });
    return complete;
  }

  /** Keeps a warning for the exit line, as the terminal belongs to the agent. */
  warn(message: string): void {
    appendLine(this.#warnings, message);
  }

  warnings(): string[] {
    return [...new Set(linesOf(this.#warnings))];
  }

  /** Keeps, for the exit line too, why a request did not get through a team's gateway. */
  refused(cause: string): void {
    appendLine(this.#refusals, cause);
  }

  refusals(): string[] {
    return linesOf(this.#refusals);
  }

  remove(): void {
    if (this.settle()) Deno.removeSync(this.path, { recursive: true });
  }
}

function appendLine(path: string, line: string): void {
  try {
    Deno.writeTextFileSync(path, `${line}\n`, { append: true });
  } catch {
    // A full disk must not fail the request that noticed it.
  }
}

function linesOf(path: string): string[] {
  return Deno.readTextFileSync(path).split("\n").filter(Boolean);
}

/** Removes what launches left behind, after a crash or a background session, before `cutoff`. */
export function removeEndedLaunches(home: string, cutoff: number): void {
  const parent = join(home, "launches");
  for (const { name, isDirectory } of existsSync(parent) ? [...Deno.readDirSync(parent)] : []) {
    if (!isDirectory) continue;
    const folder = new LaunchFolder(home, name);
    const isOld = Number(Deno.statSync(folder.path).mtime) < cutoff;
    if (isOld && !isLeased(folder.lease)) folder.remove();
  }
}
