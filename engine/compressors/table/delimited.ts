import { logKind } from "../log/detect.ts";
import {
  fitsUnder,
  isLabel,
  type Layout,
  MIN_FIT,
  MIN_ROWS,
  namesNumbers,
  sampleFrom,
} from "./layout.ts";

/** The rarer in ordinary text, the earlier: a table with semicolons has commas in its numbers. */
const SEPARATORS = ["\t", ";", "|", ","];
/** A quote that is still open after this many lines was a stray one. */
const MAX_QUOTED_LINES = 50;
/** With no header to go by, it takes this many columns and rows to rule out chance. */
const HEADLESS = { columns: 3, rows: 10 };
/** Lines that start or end like this are source code, markup or search hits. A time is no hit. */
const CODE =
  /^(?:\s*(?:[[{<(]|\/\/|\/?\*)|\s+\d+\t|\S+(?<!(?:\b|T)\d\d?):\d+:)|(?:[{(]|\);|[)\]}],)$/;

/** CSV with any separator, and TSV, if one starts at this line. */
export function delimitedAt(lines: readonly string[], start: number): Layout | undefined {
  if (CODE.test(lines[start])) return undefined;
  for (const separator of SEPARATORS.filter((each) => lines[start].includes(each))) {
    const rowAt: Layout["rowAt"] = (all, index) => readRow(all, index, separator);
    const first = rowAt(lines, start)?.cells;
    // A spreadsheet pads its title with separators.
    if (!first || first.filter(Boolean).length < Math.max(2, first.length / 2)) continue;
    const labelled = first.every((cell) => cell === "" || isLabel(cell) || /^\d{4}$/.test(cell));
    // Prose and code put a space after their commas.
    const spaced = lines[start].includes(`${separator} `) || /^\s/.test(lines[start]);
    if (!labelled && (start > 0 || spaced)) continue;
    const sample = sampleFrom(lines, start + 1);
    const all: string[][] = [];
    for (let index = 0; index < sample.length; index++) {
      const row = CODE.test(sample[index]) ? undefined : rowAt(sample, index);
      all.push(row?.cells ?? []);
      index = row?.to ?? index;
    }
    const rows = all.filter(({ length }) => fitsUnder(first.length, length));
    if (rows.length < Math.max(MIN_ROWS, all.length * MIN_FIT)) continue;
    const headed = labelled && new Set(first).size > first.length / 2 &&
      !rows.some((cells) => cells[0] !== "" && cells[0] === first[0] && cells[1] !== first[1]);
    const certain = headed && namesNumbers(first, rows);
    if (certain && (!spaced || first.length > 2) || headed && !spaced && first.length > 2) {
      return { names: first, certain, padded: false, rowAt };
    }
    if (start === 0 && !spaced && isHeadless(rows) && !logKind(lines)) {
      return { names: [], certain: false, padded: false, rowAt };
    }
  }
}

function isHeadless(rows: string[][]): boolean {
  // Numbered source that is indented with tabs has many cells, but only two are filled.
  const isFull = (cells: string[]) =>
    cells.length === rows[0].length && cells.filter(Boolean).length >= HEADLESS.columns;
  return rows.length >= HEADLESS.rows && rows.filter(isFull).length >= rows.length * MIN_FIT &&
    rows[0].some((_, at) => rows.every((cells) => /^-?[\d.,]+$/.test(cells[at])));
}

/** Quotes are dropped, except around an empty string or `NULL`, which differ from no value. */
function readRow(lines: readonly string[], index: number, separator: string) {
  let line = lines[index];
  if (!line.includes('"')) {
    return line.includes(separator)
      ? { cells: unquotedCells(line, separator), to: index }
      : undefined;
  }
  const cells: string[] = [];
  let to = index;
  for (let at = 0; at <= line.length;) {
    let close = line[at] === '"' ? closingQuote(line, at + 1) : at;
    while (close < 0 && to - index < MAX_QUOTED_LINES && to + 1 < lines.length) {
      const inNext = closingQuote(lines[++to], 0);
      if (inNext >= 0) close = line.length + 1 + inNext;
      line += `\n${lines[to]}`;
    }
    const next = line.indexOf(separator, close);
    const end = next < 0 ? line.length : next;
    const stray = close < 0 || (to > index && close > at && end !== close + 1);
    if (stray) return { cells: unquotedCells(lines[index], separator), to: index };
    const cell = line.slice(at, end);
    const quoted = close > at && end === close + 1 && !/^"(?:null)?"$/i.test(cell);
    cells.push((quoted ? cell.slice(1, -1) : cell).trim());
    at = end + 1;
  }
  return cells.length > 1 ? { cells, to } : undefined;
}

function unquotedCells(line: string, separator: string): string[] {
  const cells = line.split(separator);
  for (let at = 0; at < cells.length; at++) cells[at] = cells[at].trim();
  return cells;
}

function closingQuote(line: string, from: number): number {
  let at = line.indexOf('"', from);
  while (at >= 0 && line[at + 1] === '"') at = line.indexOf('"', at + 2);
  return at;
}
