import { estimateTokens } from "../tokens.ts";
import { folderOf, fullPath, type Hit, isAside, isPath, readHits } from "./paths/read.ts";
import { type Block, underRoots } from "./paths/roots.ts";

/** Two lines that look like paths may be anything. */
const MIN_PATHS = 3;
/** Less than this is within the estimate's error. */
const MIN_SAVED_TOKENS = 6;
/** A layout that drops this many characters surely saves tokens, and needs no estimate. */
const SURE_SAVED_CHARS = 200;
/** Starts as a grouped line does. */
const LIKE_MEMBER = /^(?:\d+[:-]|[\s:-])/;
/** A code fence, a long string or a here-document: what follows is quoted, and may be edited. */
const OPENS_QUOTE = /^\s*(?:```|~~~)|(?:[=(,:] ?[a-z]?(?:`|"""|''')\\?|<<[-~]? ?['"]?\w+['"]?)$/;
/** Lists in source stand between brackets. */
const OPENS_LIST = /^[^:]*(?:= ?[[(]|\()$/;

/**
 * States each path once for its neighbouring search hits, and each folder once for its neighbouring
 * paths. Order, names, numbers and texts stay exact, and all other lines stay as they are.
 *
 * ```text
 * src/engine/
 *  store.ts:
 * 12:a match
 * 13-its context
 *  view.ts:40:the only match
 * docs/guides/: install.md usage.md
 * ```
 */
export function groupUnderPaths(lines: readonly string[]): string[] {
  const hits = readHits(lines);
  const isBare = (at: number) => !hits[at] && isPath(lines[at]) && folderOf(lines[at]) !== "";
  const grouped: string[] = [];
  for (let from = 0, end = 1; from < lines.length; from = end++) {
    if (!hits[from] && !isBare(from)) {
      grouped.push(lines[from]);
      continue;
    }
    for (let at = end; at < lines.length; at++) {
      if (hits[from] ? hits[at] : isBare(at)) end = at + 1;
      else if (!hits[from] || !isAside(lines[at])) break;
    }
    // A line that keeps its whole path closes the group, where the next might pass for a member.
    const upTo = passesForMember(lines, end) ? end - 1 : end;
    const run = lines.slice(from, upTo);
    const skip = run.length < (hits[from] ? 2 : MIN_PATHS) || isQuoted(lines[from - 1]);
    const dense = skip
      ? run
      : underRoots(hits[from] ? hitBlocks(run, hits.slice(from, upTo)) : pathBlocks(run));
    for (const line of saves(run, dense) ? dense : run) grouped.push(line);
    if (upTo < end) grouped.push(lines[upTo]);
  }
  return grouped;
}

function passesForMember(lines: readonly string[], from: number): boolean {
  while (from < lines.length && isAside(lines[from])) from++;
  return LIKE_MEMBER.test(lines[from] ?? "");
}

function isQuoted(lineBefore = ""): boolean {
  const end = lineBefore.slice(-SURE_SAVED_CHARS);
  return OPENS_QUOTE.test(end) || OPENS_LIST.test(end);
}

function saves(before: string[], after: string[]): boolean {
  if (before === after) return false;
  const [long, short] = [before.join("\n"), after.join("\n")];
  return long.length - short.length >= Math.max(SURE_SAVED_CHARS, before.length * 4) ||
    estimateTokens(long) - estimateTokens(short) >= MIN_SAVED_TOKENS;
}

/** One block for each file. The run starts with a hit. */
function hitBlocks(lines: string[], hits: (Hit | undefined)[]): Block[] {
  const blocks: Block[] = [];
  for (let from = 0, end = 1; from < lines.length; from = end++) {
    const { path } = hits[from]!;
    while (end < lines.length && (hits[end]?.path ?? path) === path) end++;
    const body = lines.slice(from, end).map((line, at) => hits[from + at]?.rest ?? line);
    const alone = !hits.slice(from + 1, end).some(Boolean);
    const full = fullPath(hits.slice(from, end));
    const head = alone ? lines[from] : `${full}:`;
    blocks.push({ folder: folderOf(full), head, body: alone ? body.slice(1) : body });
  }
  return blocks;
}

/** One block for each run of paths in one folder. */
export function pathBlocks(paths: string[]): Block[] {
  const folders = paths.map(folderOf);
  const blocks: Block[] = [];
  for (let from = 0, end = 1; from < paths.length; from = end++) {
    const folder = folders[from];
    while (folders[end] === folder) end++;
    const names = paths.slice(from, end).map((path) => path.slice(folder.length));
    const head = names.length === 1 ? paths[from] : `${folder}: ${names.join(" ")}`;
    blocks.push({ folder, head, body: [] });
  }
  return blocks;
}
