import type { Span } from "../gaps.ts";

/** One commit of a log. */
export interface Commit extends Span {
  author?: string;
  /** The message. In a log of one line for each commit, that line. */
  message: string;
  /** Lines added and removed, where the log counts them. */
  changed?: number;
  /** The commit in few lines: hash, date, author and subject on the first. */
  brief: string[];
}

export const COMMIT = /^commit ([\da-f]{7,64})\b(.*)/;
/** A hash near the start, after any graph. */
export const ONE_LINE = /^[*|\\/ _]{0,60}(?:[\da-f]{7,12}|[\da-f]{40})[ \t|]+\S/;
export const FIELD = /^(Author|AuthorDate|Date|Merge|Commit|CommitDate): +(.*)/;
const RAILS = /^[*|\\/ _]{0,60}/;
const STAT = /^ (\S.{0,300}?) +\| +(\d+|Bin.*)(?: [+-]*)?$/;
const SUMMARY = /^ \d+ files? changed/;
const NUMSTAT = /^(\d+|-)\t(\d+|-)\t/;
const FILE = /^(?:[ACDMRT]\d{0,3}\t|\S+$| (?:create|delete|rename|mode) )/;
/** Git takes this much of a hash in all but the largest repositories. */
const HASH_CHARS = 10;

/** The lines without the rails that `--graph` draws, except beside a commit of one line. */
export function withoutGraph(lines: readonly string[]): readonly string[] {
  if (!lines[0]?.startsWith("* ")) return lines;
  let width = 0;
  return lines.map((line) => {
    const rails = RAILS.exec(line)![0].length;
    const text = line.slice(rails);
    if (COMMIT.test(text) || FIELD.test(text) || ONE_LINE.test(line)) width = rails;
    return ONE_LINE.test(line) ? line : text && line.slice(Math.min(width, rails));
  });
}

/** The commits of a log. Lines of anything else, such as a patch, belong to none. */
export function readCommits(lines: readonly string[]): Commit[] {
  const commits: Commit[] = [];
  const isLong = COMMIT.test(lines[0] ?? "");
  for (let from = 0; from < lines.length; from++) {
    if (!(isLong ? COMMIT : ONE_LINE).test(lines[from])) continue;
    let to = from;
    for (let at = from + 1; at < lines.length && belongs(lines[at], isLong); at++) {
      if (lines[at] !== "") to = at;
    }
    commits.push(readCommit(lines.slice(from, to + 1), { from, to }));
    from = to;
  }
  return commits;
}

function belongs(line: string, isLong: boolean): boolean {
  if (line === "" || (isLong && (line.startsWith("    ") || FIELD.test(line)))) return true;
  if (!isLong && ONE_LINE.test(line)) return false;
  return /^[|\\/ _]+$/.test(line) || [STAT, SUMMARY, NUMSTAT, FILE].some((form) => form.test(line));
}

function readCommit([first, ...rest]: string[], span: Span): Commit {
  const fields = new Map<string, string>();
  const message: string[] = [];
  const files: string[] = [];
  let changed: number | undefined;
  for (const line of rest) {
    let match;
    if (line.startsWith("    ")) message.push(line.slice(4));
    else if ((match = FIELD.exec(line))) fields.set(match[1], match[2]);
    else if ((match = STAT.exec(line))) files.push(` ${match[1]} | ${match[2]}`);
    else if (line !== "") files.push(line);
    const counts = SUMMARY.test(line) ? line.match(/\d+(?= [id])/g) : NUMSTAT.exec(line)?.slice(1);
    for (const count of counts ?? []) changed = (changed ?? 0) + (Number(count) || 0);
  }
  const [, hash, refs] = COMMIT.exec(first) ?? [];
  if (!hash) return { ...span, message: first, changed, brief: [first, ...files] };
  const author = fields.get("Author")?.split(" <")[0];
  const date = fields.get("Date") ?? fields.get("AuthorDate");
  const parents = fields.has("Merge") && `(merge ${fields.get("Merge")})`;
  const head = [hash.slice(0, HASH_CHARS) + refs, parents, date, author].filter(Boolean).join(" ");
  const [subject = "", ...body] = message.filter((line) => line.trim() !== "");
  const brief = [`${head}: ${subject}`, ...body.map((line) => `  ${line}`), ...files];
  return { ...span, author, message: message.join("\n"), changed, brief };
}
