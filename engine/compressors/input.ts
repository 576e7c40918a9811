// deno-lint-ignore-file no-control-regex
import { linesOf } from "../text.ts";
import type { Input } from "./compressor.ts";

/** A control sequence (CSI), a command to the terminal (OSC), or a short escape. */
export const ESCAPE =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][0-B]|[=>78M])/g;
const CONTROL = /[\x1b\r\x08]/;
const MOVES = /[\r\x08]|\x1b\[\d*[CDGK]/;
/** An escape that moves and erases nothing, such as a colour. */
const STILL_ESCAPE = new RegExp(`(?!${MOVES.source})${ESCAPE.source}`, "g");
const MOVE_OR_TEXT = /\x1b\[(\d*)([CDGK])|[\r\x08]|\x1b?[^\x1b\r\x08]*/g;
/** Wider than any terminal. A jump stops here, so that a few bytes cannot ask for a huge line. */
const MAX_JUMP = 500;

const HUNK_HEADER = /^\x1b\[[\d;]*m@@ -\d/;
/** Git prints the header of the next file in bold, and that of the next commit in yellow. */
const HUNK_END = /^\x1b\[(?:1|33)m/;
const SIGNED_LINE = /^\x1b\[(?:31m-|32m\+)/;
const CHANGED_WORDS = /\x1b\[3([12])m([^\x1b]+)\x1b\[0?m/g;

/** Reads an original as a terminal would show it, with one entry for each of its lines. */
export function readInput(original: string): Input {
  const body = original.replace(/^\ufeff/, "");
  const lines = linesOf(body);
  // Most results are plain, and need no second copy.
  if (!CONTROL.test(body)) {
    return { text: body.endsWith("\n") ? body.slice(0, -1) : body, lines, overwritten: false };
  }
  if (body.includes("m@@ -")) markChangedWords(lines);
  let overwritten = false;
  const shown = lines.map((raw) => {
    const line = raw.endsWith("\r") ? raw.slice(0, -1) : raw;
    if (!MOVES.test(line)) return line.replace(ESCAPE, "");
    const drawn = draw(line);
    overwritten ||= drawn.overwritten;
    return drawn.text;
  });
  return { text: shown.join("\n"), lines: shown, overwritten };
}

/** Where only colour tells a diff's removals from its additions, spells them as git's plain mode. */
function markChangedWords(lines: string[]): void {
  const changed: number[] = [];
  let inHunk = false;
  lines.forEach((line, index) => {
    if (HUNK_HEADER.test(line)) inHunk = true;
    else if (HUNK_END.test(line)) inHunk = false;
    else if (inHunk && line.search(CHANGED_WORDS) >= 0) changed.push(index);
  });
  if (changed.every((index) => SIGNED_LINE.test(lines[index]))) return;
  for (const index of changed) {
    lines[index] = lines[index].replace(CHANGED_WORDS, (span, colour: string, words: string) => {
      if (/^(?:\[-|\{\+)/.test(words)) return span;
      return colour === "1" ? `[-${words}-]` : `{+${words}+}`;
    });
  }
}

/** Plays one line's cursor movements and erasures. */
function draw(line: string): { text: string; overwritten: boolean } {
  const cells: string[] = [];
  let cursor = 0;
  let overwritten = false;
  // Cells before this one are blank. Remembering that keeps repeated erasures linear.
  let firstInked = Infinity;
  const put = (at: number, cell: string) => {
    overwritten ||= cells[at] !== undefined && cells[at] !== " " && cells[at] !== cell;
    while (cells.length < at) cells.push(" ");
    cells[at] = cell;
  };
  const moves = line.replace(STILL_ESCAPE, "");
  for (const [token, amount, command] of moves.matchAll(MOVE_OR_TEXT)) {
    const steps = Math.min(Number(amount) || 1, MAX_JUMP);
    if (token === "\r") cursor = 0;
    else if (token === "\b" || command === "D") cursor = Math.max(0, cursor - steps);
    else if (command === "G") cursor = steps - 1;
    else if (command === "C") cursor = Math.max(cursor + 1, Math.min(cursor + steps, MAX_JUMP));
    else if (command === "K" && amount === "1") {
      for (; firstInked <= cursor && firstInked < cells.length; firstInked++) put(firstInked, " ");
    } else if (command === "K") {
      const erased = cells.splice(amount === "2" ? 0 : cursor);
      overwritten ||= erased.some((cell) => cell !== " ");
      if (amount === "2") cursor = Math.min(cursor, MAX_JUMP);
    } else {
      firstInked = Math.min(firstInked, cursor);
      for (const cell of token) put(cursor++, cell);
    }
  }
  return { text: cells.join(""), overwritten };
}
