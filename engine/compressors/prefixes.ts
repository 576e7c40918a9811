import { estimateTokens } from "../tokens.ts";
import { counted, note } from "./gaps.ts";

/** Fewer lines, or a shorter start, cannot pay for the note. */
const MIN_LINES = 4, MIN_CHARACTERS = 10;
const MIN_SAVED_TOKENS = 12;
/** Only this much of a line is compared. */
const MAX_CHARACTERS = 300;
/** A stated start ends between words or fields, never inside one. */
const BOUNDARY = /[\s:/,=|\]]/;
/**
 * What may get a short name: an absolute folder, and the start of a link. Copied into a shell,
 * the name is an error, and not an empty variable.
 */
const ROOTS = {
  "<root>": /(?<![\w/.:~>-])(?:\/[\w.@+-]{1,80}){3,24}(?=\/)/g,
  "<url>": /https?:\/(?:\/[\w.@+-]{1,80}){1,24}(?=\/)/g,
};

const STATEMENT = /^\[(\d+) lines below start with "/;

/** Neighbouring lines with one start, and the tokens that stating it saves, past the minimum. */
interface Run {
  from: number;
  to: number;
  prefix: string;
  saved: number;
}

/** States once what many lines repeat: their start, a folder and a link. */
export function factored(lines: readonly string[]): string {
  return factorRoots(factorPrefixes(lines).join("\n"));
}

/** A view's lines, with `instead` in place of each that is not whole because it was factored. */
export function withoutFactored(lines: readonly string[], instead: string): string[] {
  let left = 0;
  return lines.map((line) => {
    const isCut = left-- > 0 || Object.keys(ROOTS).some((alias) => line.includes(alias));
    const count = STATEMENT.exec(line)?.[1];
    // A statement may stand among the lines of another, which does not count it.
    if (count) left = Math.max(left + 1, Number(count));
    return isCut ? instead : line;
  });
}

/** States once the start that neighbouring lines share, such as a job's name and the hour. */
export function factorPrefixes(lines: readonly string[]): string[] {
  const shared = lines.map((line, i) => sharedStart(lines[i - 1] ?? "", line));
  const factored: string[] = [];
  let next = 0;
  for (const { from, to, prefix } of bestRuns(lines, shared, 0, lines.length)) {
    while (next < from) factored.push(lines[next++]);
    factored.push(statementOf(prefix, to - from));
    while (next < to) factored.push(lines[next++].slice(prefix.length));
  }
  return factored.concat(lines.slice(next));
}

function statementOf(prefix: string, count: number): string {
  return note(`${counted(count, "line")} below start with ${JSON.stringify(prefix)}`);
}

/** The length of the start that two lines share, up to a boundary. */
function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < Math.min(a.length, MAX_CHARACTERS) && a[length] === b[length]) length++;
  while (length > 0 && !BOUNDARY.test(a[length - 1])) length--;
  return length;
}

/**
 * The runs that save the most among the lines `from` up to `to`: all of them under one start, or
 * else the best of each part, where they are split at the neighbours that share the least.
 */
function bestRuns(lines: readonly string[], shared: number[], from: number, to: number): Run[] {
  if (to - from < MIN_LINES) return [];
  let least = Infinity;
  for (let i = from + 1; i < to; i++) least = Math.min(least, shared[i]);
  const parts: Run[] = [];
  for (let start = from, end = from + 1; start < to; start = end++) {
    while (end < to && shared[end] > least) end++;
    for (const run of bestRuns(lines, shared, start, end)) parts.push(run);
  }
  const prefix = lines[from].slice(0, least);
  if (prefix.trim().length < MIN_CHARACTERS) return parts;
  const saved = (estimateTokens(prefix) - 1) * (to - from) -
    estimateTokens(statementOf(prefix, to - from)) - MIN_SAVED_TOKENS;
  return saved >= parts.reduce((sum, run) => sum + run.saved, 0)
    ? [{ from, to, prefix, saved }]
    : parts;
}

/** States once the folder and the link that cost the most, and writes a short name for each. */
function factorRoots(text: string): string {
  return Object.entries(ROOTS).reduce((shorter, root) => factorRoot(shorter, ...root), text);
}

function factorRoot(text: string, alias: string, pattern: RegExp): string {
  if (text.includes(alias)) return text;
  const counts = new Map<string, number>();
  for (const [folder] of text.matchAll(pattern)) {
    for (let end = folder.length; end > 0; end = folder.lastIndexOf("/", end - 1)) {
      counts.set(folder.slice(0, end), (counts.get(folder.slice(0, end)) ?? 0) + 1);
    }
  }
  let best = { root: "", saved: MIN_SAVED_TOKENS };
  for (const [root, count] of counts) {
    const saved = count > 2 ? (estimateTokens(root) - 2) * (count - 1) - 8 : 0;
    if (saved > best.saved) best = { root, saved };
  }
  const { root } = best;
  if (!root) return text;
  const shorten = (folder: string): string =>
    `${folder}/`.startsWith(`${root}/`) ? alias + folder.slice(root.length) : folder;
  return `${note(`${alias} is ${root}`)}\n${text.replace(pattern, shorten)}`;
}
