import { DURABLE_TYPES } from "../../engine/ccr/object.ts";
import type { CcrObject, Objects } from "../../engine/ccr/objects.ts";
import { CavemanError } from "../../engine/errors.ts";
import { estimateTokens } from "../../engine/tokens.ts";
import { kindOf, MAX_NOTE_TOKENS } from "../../hooks/memory/pack_notes.ts";
import { projectOf } from "../../hooks/memory/project.ts";
import { MAX_NOTES } from "../../hooks/memory/recall.ts";
import { termsOf } from "../../hooks/memory/terms.ts";
import { type Syntax, withArgs } from "../args.ts";
import { loadSettings } from "../settings.ts";
import { openEngine } from "../state.ts";
import { printJson, printLine, warn } from "../terminal.ts";
import { UsageError } from "../usage_error.ts";
import { readText } from "./input.ts";

export const syntax: Syntax = {
  name: "tools remember",
  description: "Save a note for this project. The prompt hook adds it to a related prompt.",
  operands: { "[text...]": "the note; stdin if absent or -" },
  options: {
    "--contract": "save a requirement, which ranks above a decision",
    "--list": "list this project's notes",
    "--forget <id>": "stop recalling a note",
    "--json": "print the notes as JSON",
  },
};

interface Options {
  contract?: boolean;
  list?: boolean;
  forget?: string;
  json?: boolean;
}

/** `caveman tools remember`. */
export function run(args: string[]): Promise<number> {
  return withArgs<Options>(syntax, args, async ({ contract, list, forget, json }, words) => {
    if ([words.length || contract, list, forget !== undefined].filter(Boolean).length > 1) {
      throw new UsageError("Give a note, --list or --forget, and only one of them.");
    }
    const scope = projectOf(Deno.cwd());
    await using state = openEngine(await loadSettings(), warn, { project: scope });
    const { objects } = state.engine;
    const notes = await objects.list({
      scope,
      types: DURABLE_TYPES,
      currentness: "current",
      limit: MAX_NOTES,
    });
    if (list) {
      if (json) return printJson(notes.map(described));
      if (!notes.length) return warn(`Nothing is remembered for ${scope}.`);
      return printLine(notes.map(lineOf).join("\n"));
    }
    if (forget === undefined && notes.length >= MAX_NOTES) {
      throw new CavemanError(`This project has ${MAX_NOTES} notes. Use --forget to make room.`);
    }
    const note = forget === undefined
      ? await save(objects, words.join(" ") || "-", contract)
      : await archive(objects, notes, forget);
    await (json ? printJson(described(note)) : printLine(lineOf(note)));
  });
}

async function save(objects: Objects, given: string, contract?: boolean): Promise<CcrObject> {
  const text = (given === "-" ? await readText(given) : given).replaceAll("\r\n", "\n").trim();
  if (estimateTokens(text) > MAX_NOTE_TOKENS) {
    throw new CavemanError(`A note holds about ${MAX_NOTE_TOKENS} tokens. Save it in parts.`);
  }
  if (!termsOf(text).size) {
    throw new CavemanError("The note has no word that a prompt could match. Name its subject.");
  }
  return objects.keep(contract ? "TaskContract" : "TaskDecision", text, text);
}

async function archive(objects: Objects, notes: CcrObject[], id: string): Promise<CcrObject> {
  const note = notes.find((each) => each.id === id || each.pointer === id);
  if (!note) throw new CavemanError(`This project has no note "${id}". See --list for the ids.`);
  await objects.archive(note.id);
  return note;
}

function described(note: CcrObject): Record<string, string> {
  const { id, type, subject, filedAt } = note;
  return { id, type, text: subject, savedAt: new Date(filedAt).toISOString() };
}

function lineOf(note: CcrObject): string {
  return `${note.id}  ${kindOf(note)}  ${note.subject.replace(/[\s\p{Cc}]+/gu, " ")}`;
}
