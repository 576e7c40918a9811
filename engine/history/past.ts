import type { StoredView } from "../ccr/store.ts";
import { withoutFactored } from "../compressors/prefixes.ts";
import { type Call, commandOf, pathOf, type Result } from "../results/call.ts";
import { isEdit, isPoll, kindOf } from "../results/classify.ts";
import { type Line, parseLines } from "../results/lines.ts";
import { unwrap } from "../results/wrapper.ts";
import type { Slot } from "./history.ts";
import { CallNames } from "./names.ts";
import { Seen } from "./seen.ts";

/** Longer texts are not indexed. Agents cut their results well below this. */
const MAX_INDEXED_CHARACTERS = 256 * 1024;
/** An argument shorter than this has no run worth pointing at. */
const MIN_INDEXED_CHARACTERS = 120;
/** How agents that set no error flag say that an edit was not applied. */
const NOT_APPLIED =
  /^.{0,80}\b(error|fail(ed|s)?|could not|cannot|not found|no match|invalid|rejected|denied|aborted)\b|tool_use_error/i;

const FAILED_HEAD = /[ _]code"?:? ?[1-9]|Script failed/;
/** Stands for a line that nothing may point at. */
const NOT_VERBATIM = "[caveman: factored]";

/** The result that is being taken in. */
interface Current {
  result: Result;
  turn: number;
  part: number;
  name: () => string;
  isWanted: boolean;
  isFailedEdit: boolean;
}

/** What the model has seen and done in a conversation, as far as it bears on a new result. */
export class Past {
  /** How many results have been taken in. */
  length = 0;
  seen: Seen = new Seen();
  #names = new CallNames();
  /** The turn of each call whose view had a gap, since the last edit. */
  readonly #gaps = new Map<string, number>();
  /** Names of the files whose edit failed and which have not been read since. */
  readonly #misquoted = new Set<string>();
  #current?: Current;

  /**
   * Takes in a result's call, whose arguments the model has seen by now. Returns whether the model
   * is asking for the result in full.
   */
  begin({ turn, part, followsCompaction, textless }: Slot, result: Result): boolean {
    if (followsCompaction) [this.seen, this.#names] = [new Seen(), new CallNames()];
    for (const call of textless?.() ?? []) this.#names.add(call);
    const { call, text, isError } = result;
    if (!call || (part > 0 && this.#current)) {
      this.#current = call && { ...this.#current!, result, part };
      return this.#current?.isWanted ?? false;
    }
    const name = this.#names.add(call);
    const isWanted = this.#wantsWhole(call, turn);
    const edits = isEdit(call);
    const isFailedEdit = edits && (isError || saysFailed(text));
    this.#current = { result, turn, part, name, isWanted, isFailedEdit };
    if (edits) this.#gaps.clear();
    if (isFailedEdit) {
      const files = editedFiles(call), blamed = files.filter((file) => text.includes(file));
      for (const file of blamed.length ? blamed : files) this.#misquoted.add(file);
    }
    if (isError || isFailedEdit) return isWanted || isFailedEdit;
    const texts = Object.entries(call.input).filter(([, value]) => isIndexable(value));
    for (const [key, value] of texts) {
      const what = texts.length > 1 ? key : "input";
      this.seen.add(parseLines(String(value).split("\n")), partOf(what, name));
    }
    return isWanted;
  }

  /** Takes in the form of the result that has begun. */
  end(view?: StoredView): void {
    this.length++;
    if (!this.#current) return;
    const { result: { call, text }, turn, part, name, isFailedEdit } = this.#current;
    const hasGap = view?.lossy || view?.type === "pointers";
    if (hasGap && !isPoll(call!)) this.#gaps.set(keyOf(call!), turn);
    const sent = view?.text ?? text;
    if (isFailedEdit || !isIndexable(sent)) return;
    const { head, body } = unwrap(sent);
    // Inside a JSON envelope, text is escaped and so not verbatim.
    if (!sent.startsWith(head + body.slice(0, MIN_INDEXED_CHARACTERS))) return;
    const source = part ? partOf(`text ${part + 1}`, name) : name;
    const linesAt = (end: string | RegExp): Line[] =>
      parseLines(withoutFactored(body.split(end), NOT_VERBATIM), call);
    const lines = linesAt("\n");
    this.seen.add(lines, source);
    // A terminal's carriage returns are no part of the lines, but a file's are.
    if (body.includes("\r\n") && kindOf(call!) === "output") {
      this.seen.add(linesAt(/\r?\n/), source);
    }
    // Agents save a long diff to a file and read that, which numbers the signed lines.
    if (lines.some(({ number, text }) => number !== undefined && text.startsWith("@@ -"))) {
      this.seen.add(parseLines(lines.map(({ text }) => text)), source);
    }
  }

  #wantsWhole(call: Call, turn: number): boolean {
    if (this.#gaps.size && (this.#gaps.get(keyOf(call)) ?? -Infinity) >= turn - 1) return true;
    if (!this.#misquoted.size || isEdit(call)) return false;
    const target = pathOf(call) ?? commandOf(call) ?? "";
    const named = [...this.#misquoted].filter((file) => target.includes(file));
    const kind = kindOf(call);
    if (kind !== "read" && kind !== "file" && kind !== "search") return false;
    // A search of the file is often a step towards reading it, so it does not settle the matter.
    if (kind !== "search") named.forEach((file) => this.#misquoted.delete(file));
    return named.length > 0;
  }
}

/** Made out here, as a closure inside a method would keep that method's texts alive. */
function partOf(what: string, name: () => string): () => string {
  return () => `${what} of ${name()}`;
}

function isIndexable(text: unknown): boolean {
  return typeof text === "string" && text.length >= MIN_INDEXED_CHARACTERS &&
    text.length <= MAX_INDEXED_CHARACTERS && text.includes("\n");
}

/** Calls that differ only in how the model described them are the same call. */
function keyOf({ name, input: { description: _, ...input } }: Call): string {
  return JSON.stringify([name, input]);
}

/** Whether an edit's result says that it failed. Paths are left out, as any word may be in one. */
function saysFailed(text: string): boolean {
  const { head, body } = unwrap(text);
  const words = body.slice(0, 400).replace(/\S+/g, (word) => /[\\/]|\.\w/.test(word) ? "" : word);
  return FAILED_HEAD.test(head) || NOT_APPLIED.test(words);
}

/** The names, without their folders, of the files that an edit is about. */
function editedFiles(call: Call): string[] {
  const patch = Object.values(call.input).filter((value) => typeof value === "string").join("\n");
  const patched = [...patch.matchAll(/\*\*\* (?:Add|Update) File: ([^\n"`]+?)(?:\\n|$)/gm)];
  const path = pathOf(call);
  const paths = path === undefined ? patched.map(([, file]) => file) : [path];
  return paths.map((each) => each.split(/[\\/]/).at(-1)!).filter(Boolean);
}
