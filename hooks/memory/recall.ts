import { DatabaseSync } from "node:sqlite";
import type { StoredObject } from "../../engine/ccr/object.ts";
import type { HookContext } from "../context.ts";
import type { HookInput } from "../input.ts";
import { statOf } from "../paths.ts";
import { projectOf } from "./project.ts";
import { termsOf } from "./terms.ts";

/** A saved note. Its subject is its text, so that it can be matched without being unpacked. */
export type Note = Pick<StoredObject, "id" | "type" | "subject" | "filedAt">;

/** What a prompt is about is said at its ends. Between them lies what was pasted. */
const EDGE_CHARACTERS = 1000;
/** In a prompt or note with more terms than this, a single shared one is chance. */
const FEW_TERMS = 12;
/** The newest notes that are searched. */
export const MAX_NOTES = 1000;

/** The project's notes that bear on a prompt and that the model has not seen, as a pack. */
export async function recall(
  { session, cwd = ".", prompt = "" }: HookInput,
  { conversations, paths }: HookContext,
): Promise<string | undefined> {
  const notes = notesIn(paths.store, projectOf(cwd));
  if (!notes.length) return undefined;
  const start = prompt.slice(0, EDGE_CHARACTERS);
  const asked = termsOf(`${start} ${prompt.slice(start.length).slice(-EDGE_CHARACTERS)}`);
  const seen = session ? await conversations.recalled(session) : new Set();
  const matches = notes.filter(({ id }) => !seen.has(id))
    .map((note) => ({ note, words: sharedWords(note.subject, asked) }))
    .filter(({ words }) => words.length);
  if (!matches.length) return undefined;

  const { packNotes } = await import("./pack_notes.ts");
  const query = matches.flatMap(({ words }) => words).join(" ");
  const { text, ids } = packNotes(matches.map(({ note }) => note), query);
  if (!ids.length) return undefined;
  if (session) await conversations.addRecalled(session, ids);
  return text;
}

/** The note's words that the prompt has too, or none if they are too few to mean anything. */
function sharedWords(note: string, asked: Map<string, string>): string[] {
  // Most notes are ruled out without being split into words. A stem's `y` may be spelled `ie`.
  const lower = note.toLowerCase();
  if (!asked.keys().some((stem) => lower.includes(stem.replace(/y$/, "")))) return [];
  const terms = [...termsOf(note)];
  const shared = terms.filter(([stem]) => asked.has(stem)).map(([, word]) => word);
  return shared.length > 1 || Math.min(asked.size, terms.length) <= FEW_TERMS ? shared : [];
}

/** Reads the table directly: the store's codec and hash take as long to load as Deno to start. */
function notesIn(path: string, project: string): Note[] {
  if (!statOf(path)) return [];
  using database = new DatabaseSync(path, { readOnly: true, timeout: 100 });
  return database.prepare(
    `select id, type, subject, filed_at as filedAt from objects
     where scope = ? and type in ('TaskContract', 'TaskDecision') and currentness = 'current'
     order by rowid desc limit ?`,
  ).all(project, MAX_NOTES) as Note[];
}
