import { isRule, type Layout, MIN_ROWS } from "./layout.ts";

/** An upright between cells. Markdown escapes one that is part of a value. */
const UPRIGHT = /(?<!\\)[|│┃║]/;

/** Markdown, or a database client's box: a header with uprights, over a rule. */
export function ruledAt(lines: readonly string[], start: number): Layout | undefined {
  const header = lines[start].trim();
  if (!isRule(lines[start + 1]) || !UPRIGHT.test(header)) return undefined;
  const [opens, closes] = [UPRIGHT.test(header[0]), UPRIGHT.test(header.at(-1)!)];
  const cellsOf = (line: string) => {
    const cells = line.split(UPRIGHT).map((cell) => cell.trim());
    if (cells.length === 1) return undefined;
    if (opens && cells[0] === "") cells.shift();
    if (closes && cells.at(-1) === "") cells.pop();
    return cells;
  };
  const names = cellsOf(header)!;
  const below = lines.slice(start + 2, start + 2 + MIN_ROWS);
  if (!below.some((line) => cellsOf(line)?.length === names.length)) return undefined;
  return {
    names,
    certain: true,
    padded: true,
    rowAt(all, to) {
      const cells = cellsOf(all[to]);
      return cells?.length === names.length ? { cells, to } : undefined;
    },
  };
}
