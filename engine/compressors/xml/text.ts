import type { Part } from "../compressor.ts";
import { counted, note, withGaps } from "../gaps.ts";
import { indexesOf } from "../records/entry.ts";
import { clipped, masked, mentions, queryWords, troubleIn } from "../signals.ts";

/** A text with fewer lines is shown whole. */
const MIN_LINES = 6;
/** Where no attribute gives the message, it is in this many first lines. */
const HEAD_LINES = 8;
/** The first frames of a stack, outside libraries, say where. */
const MAX_FRAMES = 2;
/** A longer line is a body or a blob, whose start says what it is. */
const MAX_LINE_CHARS = 600;
const FRAME = /\.\w{1,6}:(?:line )?\d+|", line \d+/;
const LIBRARY = /node_modules|site-packages|node:|\bat (?:java|jdk|sun|org\.(?:junit|apache))\./;
/** The failing line of a listing, and the two sides of a comparison. */
const POINTED = /^\s*(?:&gt;|>|E |[-+] |(?:received|actual|but was)\b)/i;

/**
 * An element with text, such as a failure's trace or a test's output, cut to the lines that say
 * what happened. Gaps count from the element's first line.
 */
export function shortenedText(source: string, startTag: string, query?: string): Part[] {
  const words = queryWords(query);
  const asked = (line: string) => mentions(line, words);
  const lines = source.split("\n");
  const clip = (part: Part) =>
    typeof part !== "string" || asked(part) ? part : clippedLine(part, startTag.length);
  if (lines.length < MIN_LINES) return lines.map(clip);
  const message = startTag.includes(" message=") ? startTag.slice(0, 4 * MAX_LINE_CHARS) : "";
  const seen = new Set<string>();
  let frames = 0;
  const matters = (line: string, index: number) => {
    if (index === 0 || index === lines.length - 1 || asked(line)) return true;
    if (message.includes(line.replace(/^E /, "").trim())) return false;
    if (FRAME.test(line) && (/^\s*(?:at|File) /.test(line) || !troubleIn(line))) {
      return !LIBRARY.test(line) && ++frames <= MAX_FRAMES;
    }
    if (POINTED.test(line) || (!message && index < HEAD_LINES)) return true;
    return troubleIn(line) !== undefined && seen.size < seen.add(masked(line)).size;
  };
  const spans = lines.map((_, index) => ({ from: index, to: index }));
  const kept = new Set(indexesOf(lines, matters));
  return withGaps(lines, spans, kept, { describe: ({ length }) => counted(length, "line") })
    .map(clip);
}

function clippedLine(line: string, tagChars: number): string {
  const shown = tagChars + MAX_LINE_CHARS / 2;
  if (line.length <= tagChars + MAX_LINE_CHARS || troubleIn(line.slice(shown))) return line;
  const closing = /(?:\]\]>)?<\/[^<>]+>$/.exec(line.slice(-MAX_LINE_CHARS / 2))?.[0] ?? "";
  const start = clipped(line, shown);
  const rest = line.length - (start.length - 1) - closing.length;
  return start + note(counted(rest, "more character")) + closing;
}
