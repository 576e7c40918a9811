import { counted } from "../compressors/gaps.ts";
import { troubleIn } from "../compressors/signals.ts";
import { follows, type Line } from "../results/lines.ts";
import { estimateTokens } from "../tokens.ts";
import { pointerText, pointerWriter, type Target } from "./pointer_text.ts";
import { keyOf, type Match, Seen, withPrefixes } from "./seen.ts";

/** What the lines are: one file, text that may have a file's lines, or a program's output. */
export type Content = "read" | "file" | "output";

/** A pointer, and the indexes of the two anchors between which it stands. */
interface Pointer extends Target {
  first: number;
  last: number;
}

/** A result's lines, with pointers among them. */
export interface Pointed {
  lines: Line[];
  /** They all point within the result, so its view leaves nothing out. */
  isWhole: boolean;
}

/** A pointer makes the reader look elsewhere, so it must save a good deal more than it costs. */
const MIN_SAVED_TOKENS = 12;
/** Two anchors, and something between them. */
const MIN_RUN = 3;
/** An anchor is a line that a reader can recognise: it has a word. */
const MEANINGFUL = /[\p{L}\p{N}]{3}/u;
/** Matched lines looked at, per line of the result. Only text that repeats itself takes more. */
const MAX_EFFORT = 40;
/** How many lines further an anchor is looked for, when the first is ambiguous. */
const MAX_SLIDE = 8;
/** How failing tests, compilers and crashes start their lines. Source code rarely has these. */
const FAILURE =
  /^\W{0,8}(FAIL(ED|URE)?|ERROR|not ok|panic:|fatal:|Traceback|[✗✕✖×●]|\(fail\)|E {3}|[\w.]{0,80}(Error|Exception): )|\b[Ee]rror( \w+\d+|\[\w+\])?: |\b(FAILED|ERROR|FATAL)\b/;
/** What a failure says about itself follows it: values, a diff, the first frames. */
const FAILURE_LINES = 12;

/** A longer line that only has a word such as "error" somewhere is prose about one. */
const PARAGRAPH_CHARACTERS = 240;

/** Replaces each run that the model has seen, earlier or above, with a pointer between anchors. */
export function withPointers(
  lines: readonly Line[],
  seen: Seen,
  content: Content,
): Pointed | undefined {
  const stays = failuresIn(lines, content);
  const forms = [...new Set([lines, withPrefixes(lines)])]
    .map((form) => ({
      form,
      keys: form.map(keyOf),
      ends: runEnds(form, stays),
      above: new Seen().open(),
    }));
  const view: (Line | Pointer)[] = [];
  let next = 0;
  const showThrough = (last: number): void => {
    for (; next <= last; next++) {
      view.push(lines[next]);
      for (const { form, keys, above } of forms) above.push(form[next], keys[next]);
    }
  };
  const named = new Set<string | undefined>();
  let effort = 0;
  for (let from = 0; from < lines.length;) {
    let best: Pointer | undefined;
    for (
      const { form, keys, ends, above }
        of MEANINGFUL.test(lines[from].text) && effort < MAX_EFFORT * lines.length ? forms : []
    ) {
      for (const index of [seen, above]) {
        const match = index.longest(keys, from, ends[from]);
        effort += match.length;
        const pointer = match.length >= MIN_RUN && pointerAt(form, from, match, index, named);
        if (pointer && (!best || pointer.last - pointer.first > best.last - best.first)) {
          best = pointer;
        }
      }
    }
    if (!best) {
      showThrough(from++);
      continue;
    }
    showThrough(best.first);
    view.push(best);
    named.add(best.source);
    for (const { above } of forms) above.push();
    // Its last anchor may be the first of the next.
    showThrough(next = from = best.last);
  }
  if (!named.size) return undefined;
  const write = pointerWriter(view.filter((each) => "here" in each));
  const written = view.map((each): Line => {
    if ("raw" in each) return each;
    const text = write(each);
    return { raw: text, text, mark: "" };
  });
  return { lines: written, isWhole: ![...named].some(Boolean) };
}

/** Which lines report a failure, and so stay in place even if they have been seen. */
function failuresIn(lines: readonly Line[], content: Content): boolean[] {
  let lastFailure = -Infinity;
  return lines.map(({ text, mark }, i) => {
    // A line under a number or a sign is a file's own.
    if (content === "read" || (content === "file" && mark)) return false;
    if (FAILURE.test(text)) lastFailure = i;
    if (content === "file") return lastFailure === i;
    return i - lastFailure <= FAILURE_LINES ||
      (text.length < PARAGRAPH_CHARACTERS && troubleIn(text) !== undefined);
  });
}

/** For each line, the index before which a run that starts there must end. */
function runEnds(lines: readonly Line[], stays: readonly boolean[]): number[] {
  const ends = new Array<number>(lines.length);
  for (let i = lines.length - 1; i >= 0; i--) {
    ends[i] = stays[i] ? i : follows(lines[i], lines[i + 1]) ? ends[i + 1] : i + 1;
  }
  return ends;
}

/** The pointer for a seen run that starts here, narrowed to anchors that leave no doubt. */
function pointerAt(
  lines: readonly Line[],
  from: number,
  { at, length }: Match,
  seen: Seen,
  named: ReadonlySet<string | undefined>,
): Pointer | undefined {
  let last = from + length - 1;
  while (last > from && !MEANINGFUL.test(lines[last].text)) last--;
  for (let first = from; first <= from + MAX_SLIDE && last - first + 1 >= MIN_RUN; first++) {
    const run = { at: at + first - from, length: last - first + 1 };
    const there = seen.numberOf(run);
    if (!MEANINGFUL.test(lines[first].text) || (there === undefined && !seen.isUnique(run))) {
      continue;
    }
    const hidden = lines.slice(first + 1, last);
    const range = (anchor: number): string => `${anchor + 1}-${anchor + hidden.length}`;
    const { number } = lines[first];
    const here = number === undefined ? counted(hidden.length, "line") : range(number);
    const source = seen.nameAt(run.at);
    const pointer = {
      first,
      last,
      here,
      there: there === undefined ? there : range(there),
      source,
    };
    // A source that this result has named will go by a letter, unless its name is as short.
    const text = pointerText(pointer, source && named.has(source) ? "A" : source);
    const saved = estimateTokens(hidden.map((line) => line.text).join("\n")) - estimateTokens(text);
    return saved >= MIN_SAVED_TOKENS ? pointer : undefined;
  }
  return undefined;
}
