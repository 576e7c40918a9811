import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../engine/errors.ts";

/**
 * A private stand-in for one of the user's folders, made of links, to which a launch can add files.
 * The paths in the lists are relative to both.
 */
export interface Mirror {
  of: string;
  at: string;
  /** The variable that tells the agent where it is. */
  variable: string;
  /** Folders whose entries are linked one by one. */
  opened: string[];
  /** What the launch adds, and the user does not get. */
  added: string[];
  /** Files that are deleted for good when the agent deletes their links, such as a login. */
  deletable: string[];
}

/** A mirror that has been made. Its `deletable` lists only files that were linked. */
export type MadeMirror = Mirror & { since: number };

/** Links everything that the user's folder holds. */
export function makeMirror(mirror: Mirror): MadeMirror {
  const { of, at, opened, added, deletable } = mirror;
  for (const folder of ["", ...opened]) {
    Deno.mkdirSync(join(at, folder), { recursive: true, mode: 0o700 });
    for (const path of entries(of, folder)) {
      if (opened.includes(path) || added.includes(path)) continue;
      Deno.symlinkSync(join(of, path), join(at, path));
    }
  }
  const linked = deletable.filter((path) => existsSync(join(at, path)));
  return { ...mirror, deletable: linked, since: Date.now() };
}

/**
 * Gives the user's folder what the agent saved in the mirror, and links it again, so a second call
 * does nothing. Returns false if a file is still only in the mirror.
 */
export function carryBack(mirror: MadeMirror, warn: (message: string) => void): boolean {
  const { of, at, added, deletable, since } = mirror;
  let complete = true;
  const visit = (path: string): void => {
    const [saved, own] = [join(at, path), join(of, path)];
    try {
      const info = lstatSync(saved);
      if (added.includes(path) || (info.isSymbolicLink() && Deno.readLinkSync(saved) === own)) {
        return;
      }
      if (info.isDirectory()) return entries(at, path).forEach(visit);
      Deno.mkdirSync(dirname(own), { recursive: true, mode: 0o700 });
      // A link to a file may be one of ours that the agent has renamed, so its content counts.
      if (statSync(saved, { throwIfNoEntry: false })?.isFile()) replace(own, saved, since, warn);
      else Deno.symlinkSync(Deno.readLinkSync(saved), own);
      Deno.removeSync(saved);
      Deno.symlinkSync(own, saved);
    } catch (error) {
      complete = false;
      warn(`${own} could not be saved (${messageOf(error)}). Its new form is in ${saved}.`);
    }
  };
  entries(at, "").forEach(visit);

  for (const path of deletable) {
    const isDeleted = existsSync(dirname(join(at, path))) && !existsSync(join(at, path));
    if (isDeleted && existsSync(join(of, path))) Deno.removeSync(join(of, path));
  }
  return complete;
}

/**
 * Links the lowest free number in `parent` to a mirror, until the result is disposed of. The agent
 * puts this path in its prompt, so one that differed at each launch would cost the prompt cache.
 */
export function steadyName(parent: string, target: string): Disposable & { path: string } {
  Deno.mkdirSync(parent, { recursive: true, mode: 0o700 });
  for (let number = 1;; number++) {
    const path = join(parent, String(number));
    try {
      Deno.symlinkSync(target, path);
      return { path, [Symbol.dispose]: () => rmSync(path, { force: true }) };
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}

/** Where both have changed, the later change wins and the other is kept beside it. */
function replace(own: string, saved: string, since: number, warn: (message: string) => void): void {
  const present = statSync(own, { throwIfNoEntry: false });
  if (present && readFileSync(own).equals(readFileSync(saved))) return;
  if (present && present.mtimeMs > since) {
    const isNewer = present.mtimeMs > statSync(saved).mtimeMs;
    const backup = `${own}.${since}.bak`;
    Deno.copyFileSync(isNewer ? saved : own, backup);
    warn(`${own} was also changed outside this launch. The earlier change is in ${backup}.`);
    if (isNewer) return;
  }
  // The user's own link, into their dotfiles perhaps, stays a link.
  const target = present ? Deno.realPathSync(own) : own;
  const draft = `${target}.${since}.tmp`;
  Deno.copyFileSync(saved, draft);
  Deno.renameSync(draft, target);
}

function entries(root: string, folder: string): string[] {
  const path = join(root, folder);
  return existsSync(path) ? readdirSync(path).map((name) => join(folder, name)) : [];
}
