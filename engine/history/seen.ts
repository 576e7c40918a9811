import type { Line } from "../results/lines.ts";
import { fingerprint } from "./fingerprint.ts";
import { NOWHERE, Places } from "./places.ts";

/** One text in the request: the output of a call, or one of its arguments. */
interface Source {
  /** What to call it, given the calls so far. The result in hand needs no name. */
  name?(): string;
  /** The position of the break before its lines. */
  start: number;
}

/** Lines that have been seen before: `length` of them, from position `at`. */
export interface Match {
  at: number;
  length: number;
}

/** Earlier places tried for one line, the latest first. A line with more is boilerplate. */
const MAX_CANDIDATES = 32;
/** Never equal to a line: it ends each source, and stands for each of our own notes. */
const BREAK = -1;
/** Under a diff's or a hit's prefix a blank line is not blank, so no plain line matches it. */
const BLANK = -2, PREFIXED_BLANK = -3;
const NOTE = /^\[(lines? \d|\d+(-\d+| lines?) |caveman: )/;

/** Lines that the model can see verbatim, indexed so that a run of them is found quickly. */
export class Seen {
  readonly #places = new Places();
  readonly #sources: Source[] = [];

  /** Adds a text, as the model sees it: its lines' own text, and also their prefixed form. */
  add(lines: readonly Line[], name: () => string): void {
    for (const form of new Set([lines, withPrefixes(lines)])) {
      this.open(name);
      form.forEach((line, i) => {
        // A diff's removed lines never stood next to its added ones.
        if (i > 0 && isRemoved(line) !== isRemoved(form[i - 1])) this.push();
        this.push(line);
      });
    }
  }

  /** Starts a source, to which `push` adds lines. */
  open(name?: () => string): this {
    this.#sources.push({ name, start: this.#places.length });
    this.push();
    return this;
  }

  /** Adds a line, or without one a break that no run crosses. */
  push(line?: Line, key: number = line ? keyOf(line) : BREAK): void {
    const isNote = line?.raw[0] === "[" && NOTE.test(line.raw);
    this.#places.push(isNote ? BREAK : key, line?.number, this.#sources.length - 1);
  }

  /** The longest seen run that starts at `keys[from]` and ends before `to`. */
  longest(keys: readonly number[], from: number, to: number): Match {
    const places = this.#places, best = { at: NOWHERE, length: 0 };
    let at = places.latest(keys[from]);
    for (let tried = 0; at !== NOWHERE && tried < MAX_CANDIDATES; tried++) {
      let length = 1;
      for (; from + length < to; length++) {
        const key = keys[from + length], seen = places.key(at + length);
        if (key !== seen && !(key === PREFIXED_BLANK && seen === BLANK)) break;
      }
      if (length > best.length) [best.at, best.length] = [at, length];
      at = places.previous(at);
    }
    return best;
  }

  nameAt(at: number): string | undefined {
    return this.#sources[this.#places.source(at)].name?.();
  }

  /** The number of a run's first line, if its lines are numbered and that names it alone. */
  numberOf({ at, length }: Match): number | undefined {
    const places = this.#places, first = places.number(at);
    if (first === undefined || places.number(at + length - 1) !== first + length - 1) {
      return undefined;
    }
    return this.#hasTwin(at, (twin) => places.number(twin) === first) ? undefined : first;
  }

  /** Whether a run's two ends and its length leave no doubt, within its source, about the rest. */
  isUnique({ at, length }: Match): boolean {
    const places = this.#places, last = length - 1;
    return !this.#hasTwin(at, (twin) => {
      if (places.key(twin + last) !== places.key(at + last)) return false;
      for (let i = 1; i < last; i++) if (places.key(at + i) !== places.key(twin + i)) return true;
      return false;
    });
  }

  #hasTwin(at: number, counts: (twin: number) => boolean): boolean {
    const places = this.#places, source = places.source(at), { start } = this.#sources[source];
    let tried = 0;
    for (let other = places.latest(places.key(at)); other > start; other = places.previous(other)) {
      if (other === at || places.source(other) !== source) continue;
      if (++tried > MAX_CANDIDATES || counts(other)) return true;
    }
    return false;
  }
}

/** What a line is compared by. */
export function keyOf({ text, mark }: Line): number {
  if (text !== "") return fingerprint(text);
  return mark === "+" || mark === "-" || mark === ":" ? PREFIXED_BLANK : BLANK;
}

/**
 * Diff lines and search hits with their signs and numbers as part of their text, so that a diff or
 * a search can match an earlier one. Other lines are returned as they are.
 */
export function withPrefixes(lines: readonly Line[]): readonly Line[] {
  if (!lines.some(({ mark }) => mark === "+" || mark === "-" || mark === ":")) return lines;
  return lines.map(({ raw }) => ({ raw, text: raw, mark: "" }));
}

function isRemoved({ mark, number }: Line): boolean {
  return mark === "-" && number === undefined;
}
