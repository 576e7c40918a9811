import { pack } from "../../engine/pack.ts";
import { estimateTokens } from "../../engine/tokens.ts";
import type { Note } from "./recall.ts";

/** Room for a handful of notes, and little beside what an agent sends with every request. */
const BUDGET_TOKENS = 400;
/** The longest note, which leaves room in the budget for its heading and the pack's own note. */
export const MAX_NOTE_TOKENS = 250;

const HEADING = "Notes saved earlier for this project, which may bear on this request:";

/** What the user calls each type of note. */
export function kindOf({ type }: Pick<Note, "type">): string {
  return type === "TaskContract" ? "contract" : "decision";
}

/** The best notes that fit the budget, each whole, and their ids. */
export function packNotes(notes: readonly Note[], query: string): { text: string; ids: string[] } {
  // On one line a note is one passage, so the pack cannot part a rule from its exception.
  const sources = notes.map((note, i) => ({
    name: `${i}`,
    text: `- ${kindOf(note)}: ${note.subject.replace(/\s*\n\s*/g, " ")}`,
    time: note.filedAt,
    priority: Number(note.type === "TaskContract"),
  }));
  const options = { query, budget: BUDGET_TOKENS, count: estimateTokens };
  const { parts } = pack(sources, options, () => "ccr_");
  const chosen = parts.map(({ source }) => Number(source));
  const more = notes.length - chosen.length;
  const lines = [HEADING, ...chosen.map((i) => sources[i].text)];
  if (more) lines.push(`(${more} more: caveman tools remember --list)`);
  return { text: lines.join("\n"), ids: chosen.map((i) => notes[i].id) };
}
