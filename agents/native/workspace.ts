import { existsSync, readFileSync, rmSync } from "node:fs";
import { CavemanError, messageOf } from "../../engine/errors.ts";
import { replaceFile, targetOf } from "./replace_file.ts";

/** A file's text on disk and as it is to be. `undefined` is no file. */
export interface Draft {
  path: string;
  before?: string;
  after?: string;
}

const BOM = "\ufeff";

/** Edits to several files, held in memory until all are known to be possible. */
export class Workspace {
  readonly #drafts = new Map<string, Draft>();

  /** The text so far, without a byte order mark. */
  read(path: string): string | undefined {
    return this.#draft(path).after?.replace(/^\ufeff/, "");
  }

  write(path: string, text: string | undefined): void {
    const draft = this.#draft(path);
    draft.after = text !== undefined && draft.before?.startsWith(BOM) ? BOM + text : text;
  }

  /** The files that differ from the disk. */
  changed(): Draft[] {
    return [...this.#drafts.values()].filter(({ before, after }) => before !== after);
  }

  /** Writes them all or, if one fails, puts the others back. */
  save(): void {
    const saved: Draft[] = [];
    for (const draft of this.changed()) {
      try {
        if (readExactly(draft.path) !== draft.before) throw new Error("it has just been changed");
        store(draft.path, draft.after);
        saved.push(draft);
      } catch (error) {
        for (const { path, before } of saved) store(path, before);
        throw new CavemanError(
          `Cannot write ${draft.path} (${messageOf(error)}). No file was changed.`,
        );
      }
    }
  }

  #draft(path: string): Draft {
    if (!this.#drafts.has(path)) {
      const before = readExactly(path);
      this.#drafts.set(path, { path, before, after: before });
    }
    return this.#drafts.get(path)!;
  }
}

function readExactly(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw new CavemanError(`Cannot read ${path} as UTF-8 (${messageOf(error)}). It is untouched.`);
  }
}

function store(path: string, text?: string): void {
  if (text === undefined) rmSync(targetOf(path));
  else replaceFile(path, text);
}
