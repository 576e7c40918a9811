import type { CompressorOptions, Part } from "../compressor.ts";
import { gapPays, note, runsOf, type Span } from "../gaps.ts";
import type { Entry } from "../records/entry.ts";
import { describeEntries } from "../records/facts.ts";
import { selectNotable } from "../records/select.ts";
import { childrenNamed, type Element } from "./tree.ts";

interface Row extends Entry, Span {
  name: string;
}

/** A table with no more rows is read whole. */
const MAX_WHOLE_ROWS = 30;
/** Cells are moved to their true columns only this far, so that spans cannot inflate a table. */
const MAX_COLUMNS = 64;

/** A table as lines of cells between bars. Of a long one, the notable rows. */
export function tableView(
  rows: Element[],
  textOf: (cell: Element) => string,
  { query, forAgent }: CompressorOptions,
): Part[] {
  const grid = withoutEmptyColumns(gridOf(rows, textOf));
  const hasHeader = childrenNamed(rows[0], "td").length === 0;
  const header = hasHeader ? grid[0] : [];
  const records = grid.map((cells, index): Row => ({
    from: rows[index].from,
    to: rows[index].to,
    name: cells[0] ?? "",
    text: cells.join("|"),
    fields: new Map(cells.map((cell, at) => [columnName(header, at), cell])),
  })).filter(({ text }, index) => (index > 0 || !hasHeader) && /[^|]/.test(text));
  const head = header.some(Boolean) ? [header.join("|")] : [];
  if (records.length <= MAX_WHOLE_ROWS) return [...head, ...records.map(({ text }) => text)];
  // As for an agent, whoever asks: the prose in a page's tables stays, like the rest of its prose.
  const runs = runsOf(records, selectNotable(records, { query, forAgent: true }));
  const body = runs.flatMap(({ kept, start, records: run }): Part[] => {
    const texts = run.map(({ text }) => text);
    if (kept) return texts;
    const names = forAgent ? run.map(({ name }) => name).filter((name) => /\p{L}/u.test(name)) : [];
    const holds = [describeEntries(run, "row"), ...new Set(names)].join("; ");
    if (!gapPays(holds, texts.join("\n").length)) return texts;
    const [{ from }, { to }] = [run[0], run[run.length - 1]];
    const hasOwnLines = records[start - 1].to < from && to < records[start + run.length].from;
    return [hasOwnLines ? { from, to, holds } : note(`left out: ${holds}`)];
  });
  return [...head, ...body];
}

function columnName(header: string[], at: number): string {
  return header[at] && header.lastIndexOf(header[at], MAX_COLUMNS) === at ? header[at] : `#${at}`;
}

/** The text of each cell, in its column. The further places that a cell spans are empty. */
function gridOf(rows: Element[], textOf: (cell: Element) => string): string[][] {
  const takenUntil: number[] = [];
  return rows.map((row, index) => {
    const cells: string[] = [];
    for (const cell of childrenNamed(row, "td", "th")) {
      while (takenUntil[cells.length] > index) cells.push("");
      const { colspan, rowspan } = cell.attributes;
      const start = cells.length;
      cells.push(textOf(cell).replaceAll("|", "\\|"));
      while (cells.length < Math.min(start + Number(colspan), MAX_COLUMNS)) cells.push("");
      for (let at = start; at < Math.min(cells.length, MAX_COLUMNS); at++) {
        takenUntil[at] = index + Number(rowspan ?? 1);
      }
    }
    return cells;
  });
}

function withoutEmptyColumns(grid: string[][]): string[][] {
  const used = new Set<number>();
  for (const cells of grid) cells.forEach((cell, at) => cell && used.add(at));
  return grid.map((cells) => cells.filter((_, at) => used.has(at)));
}
