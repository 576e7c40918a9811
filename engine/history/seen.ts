import type { Line } from "../results/lines.ts";

/** One text in the request: the output of a call, or one of its arguments. */
interface Source {
  /** What to call it, given the calls so far. The result in hand needs no name. */
  name?(): string;
  /** Its first position, and the one after its last. */
  start: number;
  end: number;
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
const BLANK = 0, PREFIXED_BLANK = 1;
const NOTE = /^\[(lines? \d|\d+(-\d+| lines?) |caveman: )/;

/** Lines that the model can see verbatim, indexed so that a run of them is found quickly. */
export class Seen {
  readonly #ids = new Map<string, number>();
  /** The latest position of each id. */
  readonly #latest: number[] = [BREAK, BREAK];
  // By position: the line's id, the previous position of that id, its number and its source.
  readonly #lines: number[] = [];
  readonly #previous: number[] = [];
  readonly #numbers: (number | undefined)[] = [];
  readonly #sources: Source[] = [];

  /** Adds a text, as the model sees it: its lines' own text, and also their prefixed form. */
  add(lines: readonly Line[], name: () => string): void {
    for (const form of new Set([lines, withPrefixes(lines)])) {
      const source = this.open(name);
      for (const [i, line] of form.entries()) {
        // A diff's removed lines never stood next to its added ones.
        if (i > 0 && isRemoved(line) !== isRemoved(form[i - 1])) this.push(undefined, source);
        this.push(line, source);
      }
    }
  }

  /** Starts a source, to which `push` adds lines. */
  open(name?: () => string): Source {
    const start = this.#lines.length + 1;
    const source = { name, start, end: start };
    this.push(undefined, source);
    return source;
  }

  push(line: Line | undefined, source: Source): void {
    let id = !line || NOTE.test(line.raw) ? BREAK : this.#idOf(line);
    if (id === undefined) this.#ids.set(line!.text, id = this.#latest.push(BREAK) - 1);
    this.#previous.push(id > PREFIXED_BLANK ? this.#latest[id] : BREAK);
    if (id > PREFIXED_BLANK) this.#latest[id] = this.#lines.length;
    source.end = this.#lines.push(id);
    this.#numbers.push(line?.number);
    this.#sources.push(source);
  }

  /** The longest seen run that starts at `lines[from]` and ends before `to`. */
  longest(lines: readonly Line[], from: number, to: number): Match {
    const best = { at: BREAK, length: 0 };
    const ids = [this.#idOf(lines[from])];
    let at = this.#latest[ids[0] ?? BLANK];
    for (let tried = 0; at !== BREAK && tried < MAX_CANDIDATES; tried++, at = this.#previous[at]) {
      let length = 1;
      for (; from + length < to; length++) {
        const id = ids[length] ??= this.#idOf(lines[from + length]),
          seen = this.#lines[at + length];
        if (id === undefined || !(id === seen || (id === PREFIXED_BLANK && seen === BLANK))) break;
      }
      if (length > best.length) Object.assign(best, { at, length });
    }
    return best;
  }

  nameAt(at: number): string | undefined {
    return this.#sources[at].name?.();
  }

  /** The number of a run's first line, if its lines are numbered and that names it alone. */
  numberOf({ at, length }: Match): number | undefined {
    const first = this.#numbers[at];
    if (first === undefined || this.#numbers[at + length - 1] !== first + length - 1) {
      return undefined;
    }
    return this.#hasTwin(at, (twin) => this.#numbers[twin] === first) ? undefined : first;
  }

  /** Whether a run's two ends and its length leave no doubt, within its source, about the rest. */
  isUnique({ at, length }: Match): boolean {
    const lines = this.#lines, last = length - 1;
    const differs = (twin: number): boolean =>
      lines.slice(at, at + last).some((id, i) => id !== lines[twin + i]);
    return !this.#hasTwin(at, (twin) => lines[twin + last] === lines[at + last] && differs(twin));
  }

  #hasTwin(at: number, counts: (twin: number) => boolean): boolean {
    const { start, end } = this.#sources[at];
    let tried = 0;
    for (let other = this.#latest[this.#lines[at]]; other >= start; other = this.#previous[other]) {
      if (other >= end || other === at) continue;
      if (++tried > MAX_CANDIDATES || counts(other)) return true;
    }
    return false;
  }

  #idOf({ text, mark }: Line): number | undefined {
    if (text !== "") return this.#ids.get(text);
    return mark === "+" || mark === "-" || mark === ":" ? PREFIXED_BLANK : BLANK;
  }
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
