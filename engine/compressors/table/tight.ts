import { isRule } from "./layout.ts";
import type { Table } from "./read.ts";

/** The branches of a tree, drawn inside a cell. */
const BRANCH = /\\_ |[├└]─|[|`]-\w/;

/** The lines without the tables' padding. A rule becomes `undefined`, so that indexes hold. */
export function tightLines(lines: readonly string[], tables: Table[]): (string | undefined)[] {
  const tight: (string | undefined)[] = [...lines];
  for (const table of tables.filter(({ layout }) => layout.padded)) {
    const { layout: { names }, start, rows } = table;
    for (let index = Math.max(0, start - 1); index <= rows.at(-1)!.to; index++) {
      if (isRule(lines[index])) tight[index] = undefined;
    }
    if (isNested(lines, table)) continue;
    const separator = separatorFor(lines[start], [names, ...rows.map(({ cells }) => cells)]);
    tight[start] = names.join(separator);
    for (const { from, cells } of rows) tight[from] = cells.join(separator);
  }
  return tight;
}

/** A space costs least, but shows where cells end only if none is empty or has a space itself. */
function separatorFor(header: string, rows: string[][]): string {
  if (/ [|│┃║] |^\s*\|[^|]|\w\|\w/.test(header)) return "|";
  const isWord = (cell: string) => cell !== "" && !cell.includes(" ");
  return rows.every((cells) => cells.every((cell, at) => at === cells.length - 1 || isWord(cell)))
    ? " "
    : "\t";
}

/** Whether indentation shows which rows belong under which, and so is more than padding. */
function isNested(lines: readonly string[], { rows }: Table): boolean {
  const named = rows.filter(({ cells }) => /^\p{L}/u.test(cells[0]));
  const starts = new Set(named.map(({ from, cells }) => lines[from].indexOf(cells[0])));
  return starts.size > 1 || rows.some(({ from }) => BRANCH.test(lines[from]));
}
