import { estimateTokens } from "../tokens.ts";
import { counted, note } from "./gaps.ts";

/** Fewer lines, or a shorter start, cannot pay for the note. */
const MIN_LINES = 4, MIN_CHARACTERS = 10;
const MIN_SAVED_TOKENS = 20;
/** Only this much of a line is compared. */
const MAX_CHARACTERS = 300;
/** A stated start ends between words or fields, never inside one. */
const UP_TO_BOUNDARY = /^[^]*[\s:/,=|\]]/;
/**
 * What may get a short name: an absolute folder, and the start of a link. Copied into a shell,
 * the name is an error, and not an empty variable.
 */
const ROOTS = {
  "<root>": /(?<![\w/.:~>-])(?:\/[\w.@+-]{1,80}){3,24}(?=\/)/g,
  "<url>": /https?:\/(?:\/[\w.@+-]{1,80}){1,24}(?=\/)/g,
};

const STATEMENT = /^\[(\d+) lines below start with "/;

/** States once what many lines repeat: their start, a folder and a link. */
export function factored(lines: readonly string[]): string {
  return factorRoots(factorPrefixes(lines).join("\n"));
}

/** A view's lines, with `instead` in place of each that is not whole because it was factored. */
export function withoutFactored(lines: readonly string[], instead: string): string[] {
  let left = 0;
  return lines.map((line) => {
    const isCut = left-- > 0 || Object.keys(ROOTS).some((alias) => line.includes(alias));
    left = Number(STATEMENT.exec(line)?.[1] ?? left);
    return isCut ? instead : line;
  });
}

/** States once the start that neighbouring lines share, such as a job's name and the hour. */
function factorPrefixes(lines: readonly string[]): string[] {
  const factored: string[] = [];
  for (let from = 0; from < lines.length;) {
    const { prefix, count } = bestRun(lines, from);
    const statement = prefix &&
      note(`${counted(count, "line")} below start with ${JSON.stringify(prefix)}`);
    const pays = prefix &&
      (estimateTokens(prefix) - 1) * count - estimateTokens(statement) >= MIN_SAVED_TOKENS;
    if (pays) factored.push(statement);
    for (const end = from + count; from < end; from++) {
      factored.push(pays ? lines[from].slice(prefix.length) : lines[from]);
    }
  }
  return factored;
}

/** The run from here that shares the most characters in all. */
function bestRun(lines: readonly string[], from: number): { prefix: string; count: number } {
  let best = { prefix: "", count: 1 };
  let prefix = lines[from].slice(0, MAX_CHARACTERS);
  for (let count = 2; from + count <= lines.length && prefix.length >= MIN_CHARACTERS; count++) {
    const line = lines[from + count - 1];
    if (!line.startsWith(prefix) || count === 2) {
      let shared = 0;
      while (shared < prefix.length && prefix[shared] === line[shared]) shared++;
      prefix = UP_TO_BOUNDARY.exec(prefix.slice(0, shared))?.[0] ?? "";
    }
    // A start that is much shorter than the best one's belongs to another run.
    if (prefix.trim().length < MIN_CHARACTERS || prefix.length * 3 < best.prefix.length * 2) break;
    if (count >= MIN_LINES && prefix.length * count > best.prefix.length * best.count) {
      best = { prefix, count };
    }
  }
  return best;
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
