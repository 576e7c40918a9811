import { note } from "../compressors/gaps.ts";
import { troubleIn } from "../compressors/signals.ts";
import { follows, type Line } from "../results/lines.ts";
import { estimateTokens } from "../tokens.ts";
import type { Match, Seen } from "./seen.ts";

/** A pointer makes the reader look elsewhere, so it must save this much and stand for this much. */
const MIN_SAVED_TOKENS = 20, MIN_LINES = 3;
/** An anchor is a line that a reader can recognise: it has a word. */
const MEANINGFUL = /[\p{L}\p{N}]{3}/u;
/** How many lines further an anchor is looked for, when the first is ambiguous. */
const MAX_SLIDE = 8;
/** How failing tests, compilers and crashes start their lines. Source code rarely has these. */
const FAILURE =
  /^\W{0,8}(FAIL(ED|URE)?|ERROR|not ok|panic:|fatal:|Traceback|[✗✕✖×●]|\(fail\)|E {3}|[\w.]*(Error|Exception): )|\b[Ee]rror( \w+\d+|\[\w+\])?: |\sFAILED\b/;
/** What a failure says about itself follows it: values, a diff, the first frames. */
const FAILURE_LINES = 12;

/** Replaces each run of lines that the model has seen with a pointer, between its two anchors. */
export function withPointers(
  lines: readonly Line[],
  seen: Seen,
  content: "read" | "file" | "output",
): Line[] {
  const longest = seen.matcher(lines);
  const ends = runEnds(lines, content);
  const view: Line[] = [];
  for (let from = 0; from < lines.length;) {
    const match = MEANINGFUL.test(lines[from].text) ? longest(from, ends[from]) : undefined;
    const run = match && match.length >= MIN_LINES + 2 && anchored(lines, from, match, seen);
    const pointer = run &&
      pointerTo(lines.slice(run.from + 1, run.from + run.length - 1), run, seen);
    if (!pointer) {
      view.push(lines[from++]);
      continue;
    }
    while (from <= run.from) view.push(lines[from++]);
    view.push({ raw: pointer, text: pointer, mark: "" });
    from = run.from + run.length - 1;
    view.push(lines[from++]);
  }
  return view;
}

/** For each line, the index at which a run that starts there must end. Failures are in none. */
function runEnds(lines: readonly Line[], content: "read" | "file" | "output"): number[] {
  let lastFailure = -Infinity;
  const stays = lines.map(({ text, mark }, i) => {
    // A line under a number or a sign is a file's own.
    if (content === "read" || (content === "file" && mark)) return false;
    if (FAILURE.test(text)) lastFailure = i;
    return content === "file"
      ? lastFailure === i
      : i - lastFailure <= FAILURE_LINES || Boolean(troubleIn(text));
  });
  const ends = new Array<number>(lines.length);
  for (let i = lines.length - 1; i >= 0; i--) {
    ends[i] = stays[i] ? i : follows(lines[i], lines[i + 1]) ? ends[i + 1] : i + 1;
  }
  return ends;
}

/** The match, narrowed so that both ends are meaningful and it is clear which lines they are. */
function anchored(
  lines: readonly Line[],
  from: number,
  { at, length }: Match,
  seen: Seen,
): Match & { from: number } | undefined {
  while (!MEANINGFUL.test(lines[from + length - 1].text)) length--;
  for (let slide = 0; slide <= MAX_SLIDE && length - slide >= MIN_LINES + 2; slide++) {
    const run = { from: from + slide, at: at + slide, length: length - slide };
    if (MEANINGFUL.test(lines[run.from].text) && (seen.rangeOf(run) || seen.isUnique(run.at))) {
      return run;
    }
  }
  return undefined;
}

/** `[13-47 same as 11-45 in Read auth.go #2]`, if that saves enough. */
function pointerTo(hidden: readonly Line[], run: Match, seen: Seen): string | undefined {
  const [{ number }] = hidden;
  const here = number === undefined
    ? `${hidden.length} lines`
    : `${number}-${number + hidden.length - 1}`;
  const range = seen.rangeOf(run);
  const there = range ? `${range[0] + 1}-${range[1] - 1} ` : "";
  const pointer = note(`${here} same as ${there}in ${seen.sourceAt(run.at).name()}`);
  const saved = estimateTokens(hidden.map(({ text }) => text).join("\n")) - estimateTokens(pointer);
  return saved >= MIN_SAVED_TOKENS ? pointer : undefined;
}
