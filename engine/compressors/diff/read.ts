/** One file's part of a diff, as indexes of lines. */
export interface FileDiff {
  path: string;
  /** Header lines that only repeat the path, or give blob ids or the usual mode. */
  redundant: number[];
  /** The lines of its hunks, with their `@@` lines. */
  body: number[];
}

export const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** The `a/` or `b/` before a path. */
const SIDE = /^"?\w\//;
/** Git puts at most this many lines, of modes, renames and ids, above `---`. */
const MAX_HEADER_LINES = 7;

/** The files that have hunks. A hunk ends where its counts say, or at a line that cannot be in one. */
export function readFiles(lines: readonly string[]): FileDiff[] {
  const files: FileDiff[] = [];
  for (let at = 0; at < lines.length; at++) {
    const counts = HUNK.exec(lines[at]);
    if (!counts) continue;
    if (startsFile(lines, at)) files.push(readHeader(lines, at));
    else if (files.at(-1)?.body.at(-1) !== at - 1) continue;
    const { body } = files[files.length - 1];
    body.push(at);
    let [before, after] = [Number(counts[1] ?? 1), Number(counts[2] ?? 1)];
    while (at + 1 < lines.length) {
      const sign = lines[at + 1][0] ?? " ";
      if (sign !== "\\" && (before + after <= 0 || !" +-".includes(sign))) break;
      if (sign === " " || sign === "-") before--;
      if (sign === " " || sign === "+") after--;
      body.push(++at);
    }
  }
  return files;
}

/** Whether the hunk at this line is the first of a file. */
export function startsFile(lines: readonly string[], hunk: number): boolean {
  return hunk >= 2 && lines[hunk - 1].startsWith("+++ ") && lines[hunk - 2].startsWith("--- ");
}

function readHeader(lines: readonly string[], hunk: number): FileDiff {
  const [from, to] = [hunk - 2, hunk - 1].map((at) => lines[at].slice(4).split("\t")[0]);
  const redundant = from.replace(SIDE, "") === to.replace(SIDE, "") ? [hunk - 2] : [];
  for (let at = hunk - 3; at >= Math.max(0, hunk - 2 - MAX_HEADER_LINES); at--) {
    if (/^(?:index |diff |(?:new|deleted) file mode 100644)/.test(lines[at])) redundant.unshift(at);
    else if (!/^(?:old|new|deleted|(?:dis)?similarity|rename|copy) /.test(lines[at])) break;
    if (lines[at].startsWith("diff ")) break;
  }
  return { path: to === "/dev/null" ? from : to, redundant, body: [] };
}
