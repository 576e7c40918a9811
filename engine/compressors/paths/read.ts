/** A line that a search printed: a match, or context around one. */
export interface Hit {
  path: string;
  /** The line after its path and first separator, `12:text`. With no number it is `:text`. */
  rest: string;
}

const NAME_CHARS = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff@.+~$%()[\]\-`;
const PATH = String.raw`(?:[A-Za-z]:(?=[\\/]))?[${NAME_CHARS}/\\]{1,400}`;
const WHOLE_PATH = new RegExp(`^${PATH}$`);
const MATCH = new RegExp(String.raw`^(${PATH}):(\d{1,9}:)?`);
/** Brackets enclose a whole name, as in `[id]` or `(app)`. Elsewhere they are code. */
const NOT_PATH = /^[-+@$%([]|\/\/|[\w)][([]|\\$|\.\.\.$/;
const EXTENSION = /\.[A-Za-z][\w-]{0,15}$|^[A-Z][a-z]+file$/;
const CONTEXT_NUMBER = /^\d{1,9}-/;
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
  const hits = lines.map((line) => {
    if (isAside(line)) return undefined;
    return near = (near && besides(near, line)) ?? readMatch(line);
  });
  near = undefined;
  for (let index = lines.length - 1; index >= 0; index--) {
    if (isAside(lines[index])) continue;
    if (near && hits[index]?.path !== near.path) {
      hits[index] = besides(near, lines[index]) ?? hits[index];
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
  if (!line.startsWith(path)) return undefined;
  const separator = line[path.length];
  if (separator !== ":" && separator !== "-") return undefined;
  if (!/^\d/.test(near.rest)) return { path, rest: line.slice(path.length) };
  const rest = line.slice(path.length + 1);
  return (separator === ":" ? /^\d{1,9}:/ : CONTEXT_NUMBER).test(rest) ? { path, rest } : undefined;
}
