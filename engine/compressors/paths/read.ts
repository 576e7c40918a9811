/** A line that a search printed: a match, or context around one. */
export interface Hit {
  path: string;
  /** The line after its path and first separator, `12:text`. With no number it is `:text`. */
  rest: string;
  /** What this line had before `path`. Claude Code prints matches relative, and context absolute. */
  root?: string;
}

const NAME_CHARS = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff@.+~$%()[\]\-`;
const PATH = String.raw`(?:[A-Za-z]:(?=[\\/]))?[${NAME_CHARS}/\\]{1,400}`;
const WHOLE_PATH = new RegExp(`^${PATH}$`);
const MATCH = new RegExp(String.raw`^(${PATH}):(\d{1,9}:)?`);
/** Brackets enclose a whole name, as in `[id]` or `(app)`. Elsewhere they are code. */
const NOT_PATH = /^[-+@$%([]|\/\/|[\w)][([]|\\$|\.\.\.$/;
const EXTENSION = /\.[A-Za-z][\w-]{0,15}$|^[A-Z][a-z]+file$/;
const NUMBER = /^\d{1,9}([:-])/;
const ABSOLUTE = /^(?:\/|[A-Za-z]:[\\/])/;
/** After a path, these start a sentence, a make rule or a test's id. */
const NOT_HIT_TEXT = /^:(?:$|:| \S)/;

/** Whether a line is one path and nothing else. A path with a space might be prose, so it is not. */
export function isPath(line: string): boolean {
  return WHOLE_PATH.test(line) && !NOT_PATH.test(line);
}

/** A path up to and including its last separator, unless that ends it. */
export function folderOf(path: string): string {
  const from = path.length - 2;
  return path.slice(0, Math.max(path.lastIndexOf("/", from), path.lastIndexOf("\\", from)) + 1);
}

/** Whether a line may stand between hits without ending them: grep's `--`, or a note of ours. */
export function isAside(line: string): boolean {
  return line === "--" || (line.startsWith("[") && line.endsWith("]"));
}

/**
 * For each line, the hit that it is, if any. Names have dashes too, so context is recognised only
 * by the path of a match next to it.
 */
export function readHits(lines: readonly string[]): (Hit | undefined)[] {
  let near: Hit | undefined;
  const hits = lines.map((line, index) => {
    if (isAside(line)) return undefined;
    const hit = near && besides(near, line);
    // After `--`, a longer path that ends alike may be another file.
    const doubtful = hit?.root && lines[index - 1] === "--";
    return near = (doubtful ? undefined : hit) ?? readMatch(line);
  });
  near = undefined;
  for (let index = lines.length - 1; index >= 0; index--) {
    if (isAside(lines[index])) continue;
    if (near && hits[index]?.path !== near.path) {
      const hit = besides(near, lines[index]);
      if (hit && !(hit.root && lines[index + 1] === "--")) hits[index] = hit;
    }
    near = hits[index];
  }
  return hits;
}

function readMatch(line: string): Hit | undefined {
  const [, path, number] = MATCH.exec(line) ?? [];
  if (!path || NOT_PATH.test(path)) return undefined;
  const [inFolder, typed] = [folderOf(path) !== "", EXTENSION.test(path)];
  if (number) {
    const named = typed || (inFolder && /^[^\d]/.test(path));
    return named ? { path, rest: line.slice(path.length + 1) } : undefined;
  }
  const rest = line.slice(path.length);
  return inFolder && typed && !NOT_HIT_TEXT.test(rest) ? { path, rest } : undefined;
}

/** The line as a further hit in the file of `near`. */
function besides(near: Hit, line: string): Hit | undefined {
  const { path } = near;
  const start = line.startsWith(path) ? 0 : ABSOLUTE.test(line) ? line.indexOf(`${path}-`) : -1;
  if (start < 0) return undefined;
  const root = line.slice(0, start);
  const end = start + path.length;
  if (root && !(/[\\/]$/.test(root) && WHOLE_PATH.test(root))) return undefined;
  if (line[end] !== ":" && line[end] !== "-") return undefined;
  if (!/^\d/.test(near.rest)) {
    const ofLongerName = line[end] === "-" && (readMatch(line)?.path.length ?? 0) > end;
    return ofLongerName ? undefined : { path, root, rest: line.slice(end) };
  }
  const rest = line.slice(end + 1);
  return NUMBER.exec(rest)?.[1] === line[end] ? { path, root, rest } : undefined;
}

/** The fullest spelling of the path of hits in one file. */
export function fullPath(hits: readonly (Hit | undefined)[]): string {
  return (hits.find((hit) => hit?.root)?.root ?? "") + hits[0]!.path;
}
