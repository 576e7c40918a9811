import type { Line } from "../results/lines.ts";

/** One text in the request: the output of a call, or one of its arguments. */
export interface Source {
  /** What to call it, given the calls so far. */
  name(): string;
  /** Its first position, and the one after its last. */
  start: number;
  end: number;
}

/** Lines that have been seen before: `length` of them, from position `at`. */
export interface Match {
  at: number;
  length: number;
}

/** Earlier places tried for one line, the latest first. Lines with more than this are boilerplate. */
const MAX_CANDIDATES = 24;
/** Never equal to a line: it ends each source, and stands for each of our own notes. */
const BREAK = -1;
/** Under a diff's or a hit's prefix a blank line is not blank, so no plain line matches it. */
const BLANK = 0, PREFIXED_BLANK = 1;
const NOTE = /^\[(lines? \d|\d+(-\d+| lines) |caveman: )/;

/** The lines that the model can see verbatim, indexed so that a run of them is found quickly. */
export class Seen {
  readonly #ids = new Map<string, number>();
  /** The latest position of each id. */
  readonly #latest: number[] = [BREAK, BREAK];
  // By position: the line's id, the previous position of that id, its number and its source.
  readonly #lines: number[] = [];
  readonly #previous: number[] = [];
  readonly #numbers: (number | undefined)[] = [];
  readonly #sources: Source[] = [];

  /** Adds a text, as the model sees it. */
  add(lines: readonly Line[], name: () => string): void {
    const source = { name, start: this.#lines.length, end: this.#lines.length + lines.length };
    for (const line of [...lines, undefined]) {
      let id = !line || NOTE.test(line.raw) ? BREAK : this.#idOf(line);
      if (id === undefined) this.#ids.set(line!.text, id = this.#latest.push(BREAK) - 1);
      this.#previous.push(this.#latest[id] ?? BREAK);
      if (id > PREFIXED_BLANK) this.#latest[id] = this.#lines.length;
      this.#lines.push(id);
      this.#numbers.push(line?.number);
      this.#sources.push(source);
    }
  }

  /** A function that finds the longest seen run that starts at `lines[from]` and ends before `to`. */
  matcher(lines: readonly Line[]): (from: number, to: number) => Match {
    const ids = lines.map((line) => this.#idOf(line));
    return (from, to) => {
      const best = { at: BREAK, length: 0 };
      let at = this.#latest[ids[from] ?? BLANK];
      for (
        let tried = 0;
        at !== BREAK && tried < MAX_CANDIDATES;
        tried++, at = this.#previous[at]
      ) {
        let length = 1;
        while (from + length < to && isSame(ids[from + length], this.#lines[at + length])) length++;
        if (length > best.length) Object.assign(best, { at, length });
      }
      return best;
    };
  }

  sourceAt(at: number): Source {
    return this.#sources[at];
  }

  /** The numbers of a run's first and last line, if they are shown and name it alone in its source. */
  rangeOf({ at, length }: Match): [number, number] | undefined {
    const first = this.#numbers[at];
    if (first === undefined || this.#numbers[at + length - 1] !== first + length - 1) {
      return undefined;
    }
    const isAmbiguous = this.#twinsOf(at).some((twin) => this.#numbers[twin] === first);
    return isAmbiguous ? undefined : [first, first + length - 1];
  }

  /** Whether the line at this position stands only once in its source. */
  isUnique(at: number): boolean {
    return this.#twinsOf(at).length === 0;
  }

  #twinsOf(at: number): number[] {
    const { start, end } = this.#sources[at];
    const twins: number[] = [];
    for (let other = this.#latest[this.#lines[at]]; other >= start; other = this.#previous[other]) {
      if (other < end && other !== at) twins.push(other);
    }
    return twins;
  }

  #idOf({ text, mark }: Line): number | undefined {
    if (text !== "") return this.#ids.get(text);
    return mark === "+" || mark === "-" || mark === ":" ? PREFIXED_BLANK : BLANK;
  }
}

function isSame(id: number | undefined, seen: number): boolean {
  return id === seen || (id === PREFIXED_BLANK && seen === BLANK);
}
