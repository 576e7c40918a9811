import type { CompressorOptions } from "../compressor.ts";
import { log } from "../log.ts";
import { isStamped } from "../log/detect.ts";
import type { Omission } from "../omissions.ts";
import { clipped } from "../signals.ts";
import { libraryOf } from "../stack/libraries.ts";
import { type Kind, MAX_LINE_CHARS } from "./lines.ts";

/** Lines of a test's source kept above the failing one. An agent may want to edit them. */
const SOURCE_LINES = { agent: 25, request: 3 };
/** Fewer stamped lines than this are read faster than a summary of them. */
const MIN_LOG_LINES = 20;
/** A paragraph that repeats is folded from this size. An agent has to look further for less. */
const MIN_REPEAT_CHARS = { agent: 400, request: 160 };
/** Enough of a paragraph's first line to find it again. */
const QUOTE_CHARS = 50;

const SECTION = /^(?:_ ){3}|^_+ .* _+$/;
const SECTION_END = /^(\S+\.py):\d+:(?: \w*)?$/;
const NUMBERED = /^\s*\d+ ?\|/;
const POINTER = /^\s*\|?\s*[\^~]+\s*$/;

/** pytest lists each function down to its failing line: a library's go, the user's are cut short. */
export function foldListings(
  lines: readonly string[],
  { forAgent }: CompressorOptions,
): Omission[] {
  const omissions: Omission[] = [];
  let [start, failing] = [-1, -1];
  lines.forEach((line, index) => {
    if (line.length > MAX_LINE_CHARS) return;
    if (SECTION.test(line)) [start, failing] = [index, -1];
    else if (line.startsWith(">   ")) failing = index;
    const path = start >= 0 && failing > start ? SECTION_END.exec(line)?.[1] : undefined;
    if (!path) return;
    const library = libraryOf(`/${path}`);
    const raises = lines.slice(start, index).some((each) => each.startsWith("E "));
    if (library && !raises && lines[start].startsWith("_ _")) {
      omissions.push({ from: start, to: index, what: "frames", library });
    } else {
      const shown = library ? 0 : SOURCE_LINES[forAgent ? "agent" : "request"];
      for (let from = failing - 1; from > start && /^(?: {4}|$)/.test(lines[from]); from--) {
        if (from < failing - shown) omissions.push({ from, to: from, what: "source lines" });
      }
    }
    start = -1;
  });
  return omissions;
}

/** The numbered source lines around the one that a caret points at. */
export function foldExcerpts(lines: readonly string[]): Omission[] {
  const omissions: Omission[] = [];
  lines.forEach((line, index) => {
    if (!line.includes("^") || line.length > MAX_LINE_CHARS || !POINTER.test(line)) return;
    for (const [start, step] of [[index - 2, -1], [index + 1, 1]]) {
      for (let from = start; NUMBERED.test(lines[from] ?? ""); from += step) {
        if (/^\s*\|/.test(lines[from + 1] ?? "")) break;
        omissions.push({ from, to: from, what: "source lines" });
      }
    }
  });
  return omissions;
}

/** What the code under test logged, shortened as any log is. */
export async function foldLogs(
  lines: readonly string[],
  kinds: readonly Kind[],
  options: CompressorOptions,
): Promise<Omission[]> {
  const omissions: Omission[] = [];
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (kinds[end] === "other" && /^[^\s+-]/.test(lines[end]) && isStamped(lines[end])) end++;
    if (end - start < MIN_LOG_LINES) continue;
    const run = lines.slice(start, end);
    const input = { text: run.join("\n"), lines: run, overwritten: false };
    for (const part of await log.compress(input, options) ?? []) {
      if (typeof part === "string") continue;
      omissions.push({ from: start + part.from, to: start + part.to, what: part.holds, count: 0 });
    }
  }
  return omissions;
}

/** Paragraphs that stood above word for word, as when a runner reports each failure twice. */
export function foldParagraphs(
  lines: readonly string[],
  kinds: readonly Kind[],
  { forAgent }: CompressorOptions,
): Omission[] {
  const omissions: Omission[] = [];
  /** The one paragraph that each quotation stands for. */
  const quoted = new Map<string, string>();
  for (let from = 0, end = 0; from < lines.length; from = ++end) {
    while (kinds[end] === "other" && lines[end] !== "") end++;
    if (end === from) continue;
    const text = lines.slice(from, end).join("\n");
    const quote = clipped(lines[from].trim(), QUOTE_CHARS);
    const isLong = text.length >= MIN_REPEAT_CHARS[forAgent ? "agent" : "request"];
    if (!quoted.has(quote)) quoted.set(quote, text);
    else if (quoted.get(quote) !== text) quoted.set(quote, "");
    else if (isLong) omissions.push({ from, to: end - 1, what: `repeats of "${quote}"` });
  }
  return omissions;
}
