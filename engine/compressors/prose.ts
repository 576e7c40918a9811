import type { Compressor } from "./compressor.ts";
import { charsIn } from "./lines.ts";

const FENCE = /^\s*(?:```|~~~)/;
const HEADING = /^#{1,6} \S/;
// Patterns with Unicode classes are slow to make, so they stand in functions, and not at load.
/** What only Markdown has: a subheading, a link or bold words. */
const isMarkdownOnly = (line: string): boolean =>
  /^#{2,6} \p{L}|\]\((?:http|[#.])|\*\*\p{L}[^*]+\*\*/u.test(line);
const BULLET = /^\s*(?:[-*+>]|\d+[.)]) /;
const MARKUP = /`[^`]*`|\]\([^)]*\)|https?:\S+|\*\*/g;
const ASCII = /^[ -~]*$/;
/** Scripts that put no spaces between words. */
const isUnspaced = (line: string): boolean =>
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Khmer}\p{sc=Lao}]{4}/u.test(line);
const endsSentence = (line: string): boolean =>
  /[\p{L}\p{M})`"”*]\p{Sentence_Terminal}(?:\s|$)|[。！？]|\p{sc=Thai} /u.test(line);
/** Messages have words too, but they start with a label, or hold a time, a position or columns. */
const MESSAGE = /^\w+(?:\[\w+\])?: |^[A-Z]{4,} |\d:\d\d:\d|\.\w+:\d|\S {3,}\S|[;{]$/;
/** A key that opens a block of YAML, whose values may well be sentences. */
const NESTED_KEY = /^ +[a-z$][\w-]*:(?: [|>]-?)?$/;
const GIT_OUTPUT = /^(?:commit [\da-f]{7}|diff --git |@@ -\d|On branch )/;

/** Lines looked at, in all, and characters of each. */
const SAMPLE = { lines: 200, chars: 300 };
/** The share of characters in lines of words. Markdown shows itself by its markup too. */
const MIN_WORDY = { plain: 0.7, markdown: 0.3 };
/** A line of words has this many, and little but letters and spaces. */
const WORDY = { words: 5, letters: 0.85 };
/** Even hard-wrapped prose ends a sentence on one line in five. */
const MIN_SENTENCES = 0.2;
/** Lines that start alike more often than this were printed by a program. */
const MIN_DISTINCT_STARTS = 0.5;

/** Markdown and plain prose, in any script. It is detected so that nothing else shortens it. */
export const prose: Compressor = {
  name: "prose",
  safety: "S4",
  quotable: true,
  detects({ lines }) {
    const sample = outsideFences(lines);
    const has = (pattern: RegExp) => sample.some((line) => pattern.test(line));
    const isMarkdown = has(HEADING) && sample.some(isMarkdownOnly);
    const wordy = wordyAmong(sample, isMarkdown ? MIN_WORDY.markdown : MIN_WORDY.plain);
    if (!wordy?.length || has(GIT_OUTPUT)) return false;
    if (isMarkdown) return true;
    if (has(NESTED_KEY)) return false;
    const starts = new Set(wordy.map((line) => line.replace(/\d+/g, "").slice(0, 12)));
    return starts.size >= wordy.length * MIN_DISTINCT_STARTS &&
      wordy.filter(endsSentence).length >= wordy.length * MIN_SENTENCES;
  },
  compress: () => undefined,
};

function outsideFences(lines: readonly string[]): string[] {
  let fenced = false;
  return lines.slice(0, SAMPLE.lines).map((line) => line.slice(0, SAMPLE.chars).trimEnd())
    .filter((line) => {
      if (!FENCE.test(line)) return !fenced && line !== "";
      fenced = !fenced;
      return false;
    });
}

/** The lines of words, if they have `share` of the characters. It stops once they cannot. */
function wordyAmong(lines: string[], share: number): string[] | undefined {
  const total = charsIn(lines);
  let possible = total;
  const wordy: string[] = [];
  for (const line of lines) {
    if (isWordy(line)) wordy.push(line);
    else if ((possible -= line.length + 1) / total < share) return undefined;
  }
  return wordy;
}

function isWordy(line: string): boolean {
  const text = line.replace(BULLET, "").trimStart();
  if (!/^[\p{L}"“„«¿¡(`*_[「]/u.test(text) || MESSAGE.test(text)) return false;
  // Patterns for every script are slow, and most lines do not need them.
  const isAscii = ASCII.test(text);
  if (!isAscii && isUnspaced(text)) return true;
  const words = text.replace(MARKUP, "x");
  const letters = words.replace(isAscii ? /[^A-Za-z ]+/g : /[^\p{L}\p{M} ]+/gu, "");
  return letters.length >= words.length * WORDY.letters &&
    words.split(" ", WORDY.words).length === WORDY.words;
}
