import { safeCut } from "../../text.ts";
import { counted, note } from "../gaps.ts";
import { troubleIn } from "../signals.ts";

/** No message is this long: such a line carries a payload. Its ends say what and how it went. */
const LONG = { chars: 4000, head: 1000, tail: 300 };
/** Characters shown on each side of a word that matters. */
const AROUND = 150;

/** A line, or if it is huge its ends, its first error and the first match of each of `words`. */
export function abridged(line: string, words: readonly string[]): string {
  if (line.length < LONG.chars) return line;
  const end = line.length - LONG.tail;
  const middle = line.slice(LONG.head, end);
  const trouble = troubleIn(middle);
  const places = words.map((word) => middle.search(new RegExp(word, "iu")))
    .concat(trouble ? middle.indexOf(trouble) : []).filter((at) => at >= 0).sort((a, b) => a - b);
  const stretches = places.map((at) => [LONG.head + at - AROUND, LONG.head + at + AROUND]);
  let next = safeCut(line, LONG.head);
  let shown = line.slice(0, next);
  for (const stretch of [...stretches, [end, line.length]]) {
    const [from, to] = stretch.map((at) => Math.max(next, safeCut(line, at)));
    if (from > next) shown += note(`${counted(from - next, "character")} left out`);
    shown += line.slice(from, to);
    next = to;
  }
  return shown;
}
