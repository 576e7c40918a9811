import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { Config } from "./config.ts";
import note from "./note.md" with { type: "text" };
import type { Entry } from "./record.ts";
import { Workspace } from "./workspace.ts";

/** The note, from one delimiter to the other, whatever has become of the text between. */
const NOTE = /<!-- caveman:start -->[^]*?<!-- caveman:end -->\r?\n?/;

/** What setup adds to an agent's files and takes out again. Nothing is written until `files` is saved. */
export class Installation {
  readonly files = new Workspace();
  readonly entries: Entry[] = [];
  /** What the user should know. */
  readonly remarks: string[] = [];

  config(path: string): Config {
    return new Config(this.files, path);
  }

  set(path: string, place: string[], value: unknown): void {
    this.#add(path, () => this.config(path).add(place, value));
  }

  /** Adds the MCP server, unless the user has one of that name. */
  addServer(path: string, key: string, server: object): void {
    if (!this.config(path).get(key, "caveman")) return this.set(path, [key, "caveman"], server);
    this.remarks.push(`${path} has a server named caveman of your own, which stays.`);
  }

  append(path: string, place: string[], item: unknown): void {
    this.#add(path, () => this.config(path).add(place, item, true));
  }

  /** Adds whole files, except where the user has one. */
  create(texts: Record<string, string>): void {
    for (const [path, text] of Object.entries(texts)) {
      this.#add(path, (present) => {
        if (present !== undefined) return void this.remarks.push(`${path} is yours, and stays.`);
        this.files.write(path, text);
        return { kind: "file", path, text };
      });
    }
  }

  /** Ends an instruction file with the note on `caveman shrink`. */
  addNote(path: string): void {
    this.#add(path, (present = "") => {
      if (NOTE.test(present)) return undefined;
      const lines = `${present && (present.endsWith("\n") ? "\n" : "\n\n")}${note}`;
      const text = present.includes("\r\n") ? lines.replace(/\r?\n/g, "\r\n") : lines;
      this.files.write(path, present + text);
      return { kind: "note", path, text };
    });
  }

  /** Takes out what an earlier setup added, last first. What the user has changed stays. */
  undo(entries: readonly Entry[]): void {
    for (const entry of entries.toReversed()) {
      if (entry.kind === "folder") continue;
      const { path } = entry;
      const text = this.files.read(path);
      if (text === undefined) continue;
      if (entry.kind === "config") this.config(path).undo(entry);
      else if (entry.kind === "note") this.files.write(path, withoutNote(text, entry.text));
      else if (entry.kind === "file" && text === entry.text) this.files.write(path, undefined);
      else if (entry.kind === "blank" && /^(\{\s*\})?$/.test(text.trim())) {
        this.files.write(path, entry.text);
      }
    }
  }

  #add(path: string, change: (present?: string) => Entry | undefined): void {
    const text = this.files.read(path);
    const entry = change(text);
    if (!entry) return;
    for (let folder = dirname(path); !existsSync(folder); folder = dirname(folder)) {
      this.entries.push({ kind: "folder", path: folder });
    }
    if (!text?.trim()) this.entries.push({ kind: "blank", path, text });
    this.entries.push(entry);
  }
}

/** Removes the folders that setup made, if they are empty. */
export function removeFolders(entries: readonly Entry[]): void {
  const folders = entries.filter(({ kind }) => kind === "folder").map(({ path }) => path);
  for (const path of folders.sort().reverse()) {
    if (existsSync(path) && readdirSync(path).length === 0) Deno.removeSync(path);
  }
}

/** The line ends before the note go too, unless they now part it from later text. */
function withoutNote(text: string, added: string): string {
  return text.endsWith(added) ? text.slice(0, -added.length) : text.replace(NOTE, "");
}
