import { indexesOf } from "../records/entry.ts";
import { isRule } from "./layout.ts";
import type { Table } from "./read.ts";

/** The branches of a tree, drawn inside a cell. */
const BRANCH = /\\_ |[├└]─|[|`]-\w/;

/** The lines without the tables' padding. A rule becomes `undefined`, so that indexes hold. */
export function tightLines(lines: readonly string[], tables: Table[]): (string | undefined)[] {
  const tight: (string | undefined)[] = [...lines];
  for (const table of tables.filter(({ layout }) => layout.padded)) {
    const { layout: { names }, start, rows, cells } = table;
    for (let index = Math.max(0, start - 1); index <= rows.at(-1)!.to; index++) {
      if (isRule(lines[index])) tight[index] = undefined;
    }
    if (isNested(table)) continue;
    const separator = separatorFor(lines[start], table);
    tight[start] = names.join(separator);
    rows.forEach(({ from }, row) =>
      tight[from] = cells.map((values) => values[row]).join(separator)
    );
  }
  return tight;
}

/** A space costs least, but shows where cells end only if none is empty or has a space itself. */
function separatorFor(header: string, { layout: { names }, cells }: Table): string {
  if (/ [|│┃║] |^\s*\|[^|]|\w\|\w/.test(header)) return "|";
  const isWord = (cell: string) => cell !== "" && !cell.includes(" ");
  const inner = [names.slice(0, -1), ...cells.slice(0, -1)];
  return inner.every((values) => values.every(isWord)) ? " " : "\t";
}

/** Whether indentation shows which rows belong under which, and so is more than padding. */
function isNested({ rows, cells: [firsts] }: Table): boolean {
  const named = indexesOf(firsts, (cell) => /^\p{L}/u.test(cell));
  const starts = new Set(named.map((row) => rows[row].text.indexOf(firsts[row])));
  return starts.size > 1 || rows.some(({ text }) => BRANCH.test(text));
}
