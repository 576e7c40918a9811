/** Far enough around a match to cover a paragraph or a table's row of cells. */
const CONTEXT_LINES = 12;
/** A block that reaches farther than this from a match is a section, not its record. */
const RECORD_LINES = 60;
/** A heading is looked for this far up, which bounds the work for each match. */
const HEADING_LINES = 5000;
/** This many enclosing blocks say where a line is. */
const MAX_PARENTS = 3;
/** A heading is a short line. */
const MAX_HEADING_CHARS = 160;

/** Lines that open a section, by rank: a commit, a file in a diff or a listing, a title. */
const HEADINGS = [
  /^commit [\da-f]{7}/,
  /^diff --git |^==> .* <==$|^[\w.@~/-]*[./][\w.@~/-]*:?$/,
  /^#{1,6} \S|^\[\[?[\w."-]+\]\]?$|^\s*<h[1-6][ >]/,
];
/** What stands before a line's own text: spaces, a tree's branches, and a diff's sign. */
const INDENT = /^(?:[+-](?=\s\s))?[\s│├└─]*(?:(?:\|\s+)*[|`]-- )?/;
const RULE = /^[\s|+:=-]*-{3}[\s|+:=-]*$/;

const indentOf = (text: string): number => INDENT.exec(text)![0].length;
const isBlank = (text: string): boolean => indentOf(text) === text.length;

/** The lines that `texts[at]` stands under: its section, its table's header and its blocks. */
export function headingsOf(texts: string[], at: number): number[] {
  const found: number[] = [];
  let [indent, parents, rank] = [indentOf(texts[at]), 0, HEADINGS.length];
  let inTable = texts[at].includes("|");
  for (let line = at - 1; line >= Math.max(0, at - HEADING_LINES) && rank > 0; line--) {
    const text = texts[line];
    inTable &&= text.includes("|") || RULE.test(text);
    if (text.length > MAX_HEADING_CHARS || isBlank(text)) continue;
    if (inTable && line > 0 && RULE.test(text)) found.push(line - 1);
    const heads = HEADINGS.findIndex((pattern) => pattern.test(text));
    if (heads >= 0 && heads < rank) {
      [rank, indent] = [heads, 0];
      found.push(line);
    } else if (indentOf(text) < indent) {
      indent = indentOf(text);
      if (/\w/.test(text) && parents++ < MAX_PARENTS) found.push(line);
    }
  }
  return found;
}

/** The other lines of the block that a line opens or stands in: the outermost first, then the nearest. */
export function recordOf(texts: string[], at: number): number[] {
  const own = indentOf(texts[at]);
  const opens = indentOf(texts[at + 1] ?? "") > own;
  const least = opens ? own + 1 : own;
  if (least === 0) return [];
  const lines: number[] = [];
  for (const step of opens ? [1] : [1, -1]) {
    for (let line = at + step; Math.abs(line - at) <= RECORD_LINES; line += step) {
      if (texts[line] === undefined || indentOf(texts[line]) < least) break;
      lines.push(line);
    }
  }
  const depth = (line: number) => Math.min(indentOf(texts[line]), least + 1);
  return lines.sort((a, b) => depth(a) - depth(b) || Math.abs(a - at) - Math.abs(b - at));
}

/** The places around a line, the nearest first. */
export function neighboursOf(at: number): number[] {
  return Array.from({ length: CONTEXT_LINES }, (_, n) => [at + n + 1, at - n - 1]).flat();
}
