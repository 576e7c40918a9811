import type { Span } from "../gaps.ts";
import { indentOf } from "../lines.ts";

/** One locked package. */
export interface Package extends Span {
  name: string;
  version: string;
  /** Whether its first line gives both, so that it is never a declaration of what is wanted. */
  inline: boolean;
}

/** Packages stand no deeper than this, in characters. Each level reads its lines again. */
const MAX_INDENT = 40;
/** A longer line is no heading. */
const MAX_HEADING = 2000;
const VERSION = /^\s*"?(?:version|resolved(?=": "\d))"?(?::| =)? "?([^\s",]+)"?,?$/;
const NAME = /^\s*"?(?:name|identity)"? ?[:=] "([^"]+)"/;
/** Headings that hold a name and a version: go.sum, Bundler, pnpm and Deno, Bun. */
const INLINE = [
  /^(\S+) (v[^\s/]+)(?:\/go\.mod)? h1:/,
  /^(?: {4}| {2}(?=.* sha256=))([\w.-]+) \((\d[^\s)]*)\)(?: sha256=\w+)?$/,
  /^ {2,4}['"]?\/?(@?[^\s@'":]+)[@/](\d[^\s('":]*)\S*: ?(?:\{\}?,?)?$/,
  /^ {4}"[^"]+": \["(@?[^@"]+)@([^"]+)"/,
];
const OPENS = /(?::|\{)$/;

/** The packages of a lock file, in order: TOML tables, or indented blocks that give a version. */
export function readPackages(lines: readonly string[]): Package[] {
  const packages: Package[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (lines[at].length > MAX_HEADING) continue;
    const found = /^\[\[packages?\]\]/.test(lines[at]) ? tableAt(lines, at) : blockAt(lines, at);
    if (!found) continue;
    packages.push(found);
    at = found.to;
  }
  return packages;
}

function tableAt(lines: readonly string[], from: number): Package | undefined {
  let to = from;
  while (to + 1 < lines.length && !/^\[(?!\[?packages?\.)/.test(lines[to + 1])) to++;
  while (lines[to] === "") to--;
  const own = lines.slice(from, to + 1).filter((line) => indentOf(line) === 0);
  const [name, version] = [firstMatch(own, NAME), firstMatch(own, VERSION)];
  return name && version ? { from, to, name, version, inline: false } : undefined;
}

function blockAt(lines: readonly string[], from: number): Package | undefined {
  const heading = lines[from];
  const indent = indentOf(heading);
  // The top of a JSON file has a version too: the project's.
  if (indent > MAX_INDENT || heading === "{") return undefined;
  let inline: RegExpExecArray | null = null;
  for (const pattern of INLINE) inline ??= pattern.exec(heading);
  if (!inline && !OPENS.test(heading)) return undefined;
  let to = from;
  while (to + 1 < lines.length && indentOf(lines[to + 1]) > indent) to++;
  const body = lines.slice(from + 1, to + 1);
  if (heading.endsWith("{") && lines[to + 1]?.[indent] === "}") to++;
  if (inline) return { from, to, name: inline[1], version: inline[2], inline: true };
  const depth = indentOf(body[0] ?? "");
  const own = body.filter((line) => indentOf(line) === depth);
  const version = firstMatch(own, VERSION);
  const name = heading.trim() === "{" ? firstMatch(own, NAME) : nameIn(heading);
  if (!version || name === undefined) return undefined;
  // Old npm files nest packages. This one ends where the first of them starts.
  const nested = body.findIndex((line, at) =>
    indentOf(line) > depth && VERSION.test(line) &&
    OPENS.test(body[at - 1]) && /"dependencies"/.test(body[at - 2])
  );
  return { from, to: nested < 0 ? to : from + nested - 2, name, version, inline: false };
}

/** `"node_modules/a/node_modules/b": {` is `a/node_modules/b`, and `"@a/b@^1, @a/b@^2":` is `@a/b`. */
function nameIn(heading: string): string {
  return /^\s*['"]?(?:node_modules\/)?(@?[^\s@'":]*)/.exec(heading)![1];
}

function firstMatch(lines: string[], pattern: RegExp): string | undefined {
  for (const line of lines) {
    const match = pattern.exec(line);
    if (match) return match[1];
  }
}
