import { CavemanError } from "../errors.ts";
import { openEnvelope, unwrap } from "../results/wrapper.ts";
import { linesOf, safeCut } from "../text.ts";
import type { Handle } from "./handle.ts";
import { search } from "./search.ts";

/** Which part of an original to give. With neither field, all of it. */
export interface RetrieveOptions {
  /** The first and last line, counted from 1. */
  lines?: readonly [number, number];
  /** Words to look for, within `lines` if both are given. */
  query?: string;
}

/** One page stays below what any agent truncates (30,000 characters, 1,500 lines), with its note. */
const PAGE_CHARACTERS = 28_000, PAGE_LINES = 1_400;
/** Matches for a person or a script: a screenful. */
const BRIEF_TOKENS = 400;
/** Matches for a model, to which asking again costs a whole request. */
const MODEL_TOKENS = 2_000;

/** Reads `120-140`, `120` or `120-`. */
export function parseLineRange(range: string): [number, number] {
  const [, first, dash, last] = /^\s*(\d+)\s*(?:([-–:,]|\.\.)\s*(\d*))?\s*$/.exec(range) ?? [];
  if (!first) throw new CavemanError(`"${range}" is not a line range. Write it like 120-140.`);
  return [Number(first), last ? Number(last) : dash ? Infinity : Number(first)];
}

/** The asked part of an original, with line numbers, or the original itself. */
export function partOf(original: string, options: RetrieveOptions, tokens = BRIEF_TOKENS): string {
  const query = options.query?.trim();
  if (!query && !options.lines) return original;
  const all = linesOf(openEnvelope(original));
  const [first, last] = options.lines ?? [1, Infinity];
  if (options.lines && !(first >= 1 && first <= last && first <= all.length)) {
    throw new CavemanError(`There are no lines ${first}-${last}. Ask within 1-${all.length}.`);
  }
  const lines = all.slice(first - 1, last);
  if (query) return search(lines, first, query, tokens);
  return lines.map((line, i) => `${first + i}: ${line}\n`).join("");
}

/** One page of {@linkcode partOf}, which says how to get the next. */
export function pageOf(
  original: string,
  handle: Handle,
  { page = 1, ...options }: RetrieveOptions & { page?: number },
): string {
  const pages = paginate(
    byOwnNumbers(original, options) ?? partOf(original, options, MODEL_TOKENS),
  );
  if (pages[page - 1] === undefined) {
    throw new CavemanError(`There is no page ${page}. Ask for 1 to ${pages.length}.`);
  }
  if (pages.length === 1) return pages[0];
  const next = page < pages.length ? `; ask again with page ${page + 1} for more` : "";
  return `${pages[page - 1]}\n[caveman: page ${page} of ${pages.length} of ${handle}${next}]`;
}

/** A range of a numbered read. Its view shows the file's numbers, so a model asks by those. */
function byOwnNumbers(original: string, { lines, query }: RetrieveOptions): string | undefined {
  if (!lines || query) return undefined;
  const all = linesOf(unwrap(original).body);
  const numberOf = (line = ""): number => Number(/^ *(\d+)(?:→|\t|[:.](?: |$))/.exec(line)?.[1]);
  const start = numberOf(all[0]), [first, last] = lines;
  const applies = first >= start && first < start + all.length && first <= last &&
    all.every((line, i) => numberOf(line) === start + i);
  return applies ? all.slice(first - start, last - start + 1).join("\n") : undefined;
}

function paginate(text: string): string[] {
  const pages: string[] = [];
  let start = 0;
  do {
    const window = text.slice(start, safeCut(text, start + PAGE_CHARACTERS));
    const lines = window.split("\n", PAGE_LINES + 1);
    const isLast = start + window.length === text.length && lines.length <= PAGE_LINES;
    // A page ends with a whole line, unless one line is longer than a page.
    const page = isLast || lines.length === 1 ? window : lines.slice(0, -1).join("\n") + "\n";
    pages.push(page);
    start += page.length;
  } while (start < text.length);
  return pages;
}
