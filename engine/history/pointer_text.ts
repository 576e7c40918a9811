import { note } from "../compressors/gaps.ts";
import { estimateTokens } from "../tokens.ts";

/** What a pointer says. */
export interface Target {
  /** The lines that it stands for: their numbers, or their count. */
  here: string;
  /** Their numbers in the source, if they have any. */
  there?: string;
  /** The name of the source, unless that is the result itself. */
  source?: string;
}

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** Giving a source a letter costs three tokens, and a reader a glance upwards. */
const MIN_SAVED_TOKENS = 6;

/** A pointer's line, with its source called `name`. */
export function pointerText({ here, there }: Target, name: string | undefined): string {
  const place = name ? `in ${name}` : there ? "above" : "further up";
  return note(`${here} same as ${there ? `${there} ` : ""}${place}`);
}

/** Writes one result's pointers, in order. The first to a much used source gives it a letter. */
export function pointerWriter(all: readonly Target[]): (target: Target) => string {
  const uses = Map.groupBy(all, ({ source }) => source);
  const letters = new Map<string, string>();
  return (target) => {
    const { source } = target;
    if (!source || letters.has(source)) return pointerText(target, source && letters.get(source));
    const saved = (uses.get(source)!.length - 1) * (estimateTokens(source) - 1);
    const letter = LETTERS[letters.size];
    if (saved < MIN_SAVED_TOKENS || !letter) return pointerText(target, source);
    letters.set(source, letter);
    return pointerText(target, `${source}, called ${letter}`);
  };
}
