import type { Span } from "../gaps.ts";
import { type Column, type Entry, indexesOf } from "../records/entry.ts";
import { NO_FIELDS } from "../records/fields.ts";
import { alignedAt } from "./aligned.ts";
import { delimitedAt } from "./delimited.ts";
import { fitsUnder, isRule, type Layout, MAX_LINE_CHARS } from "./layout.ts";
import { ruledAt } from "./ruled.ts";

/** A row, with any empty rows and rules that follow it. Its values are in its table's `cells`. */
export interface Row extends Entry, Span {
  /** How many cells it has. */
  width: number;
}

/** A table, and the line of its header, or of its first row if it has no header. */
export interface Table {
  layout: Layout;
  start: number;
  rows: Row[];
  /** The values of each column. A row that is too short for a column has no place in it. */
  cells: string[][];
}

/** Titles, legends and warnings take up to this many lines above a header. */
const MAX_TITLE_LINES = 12;
/** Lines sampled from all over a text, and the share of them that must belong to tables. */
const SPREAD = { lines: 24, share: 0.6 };
const EMPTY_ROW = /^[\s,;|]*$/;
/** A heading or a fence makes a text a document, whatever tables it has. */
const DOCUMENT = /^(?:#{2,6} |```)/;

/** Whether a text starts with a table, under a title or not, and mostly consists of rows. */
export function isTabular(lines: readonly string[]): boolean {
  const first = firstTable(lines);
  if (!first) return false;
  const { layout, start } = first;
  const step = Math.ceil((lines.length - start) / SPREAD.lines);
  let [sampled, rows] = [0, 0];
  for (let index = start; index < lines.length; index += step) {
    const line = lines[index];
    if (DOCUMENT.test(line)) return false;
    if (line.trim() === "" || line.length > MAX_LINE_CHARS) continue;
    sampled++;
    const cells = layout.rowAt(lines, index)?.cells.length ?? 0;
    const columns = layout.names.length || cells;
    const fits = cells > 0 && (Math.abs(cells - columns) <= 1 || fitsUnder(columns, cells));
    // A later table has other columns, and a quoted value may go on for lines.
    const akin = layout.padded ? /\S {2,}\S+.* {2}\S| [|│] / : /"/;
    if (fits || isRule(line) || akin.test(line.slice(0, 300))) rows++;
  }
  return rows >= sampled * SPREAD.share;
}

/** The tables of a text. Titles, footers and other lines between rows belong to none. */
export function readTables(lines: readonly string[]): Table[] {
  const first = firstTable(lines);
  if (!first) return [];
  let table = first;
  const tables = [table];
  let interrupted = false;
  for (
    let index = table.start + Math.sign(table.layout.names.length);
    index < lines.length;
    index++
  ) {
    const line = lines[index];
    if (isRule(line) || (table.layout.padded ? line.trim() === "" : EMPTY_ROW.test(line))) {
      const last = table.rows.at(-1);
      if (last?.to === index - 1) last.to = index;
      interrupted ||= !isRule(line) || isRule(lines[index - 1]);
      continue;
    }
    const next: Layout | undefined = interrupted ? layoutAt(lines, index) : undefined;
    if (next?.certain) {
      tables.push(table = { layout: next, start: index, rows: [], cells: [] });
      interrupted = false;
      continue;
    }
    const row = table.layout.rowAt(lines, index);
    interrupted = !row;
    if (!row) continue;
    const text = row.to === index ? line : lines.slice(index, row.to + 1).join("\n");
    addCells(table.cells, row.cells);
    table.rows.push({ from: index, to: row.to, text, fields: NO_FIELDS, width: row.cells.length });
    index = row.to;
  }
  return tables.filter(({ rows }) => rows.length > 0);
}

function addCells(columns: string[][], cells: string[]): void {
  for (let at = 0; at < cells.length; at++) {
    const values = columns[at] ??= [];
    // Where a value repeats, so does its string, and the new one is not kept.
    const above = values.at(-1);
    values.push(above === cells[at] ? above : cells[at]);
  }
}

/** A table's columns. One with no heading, or with that of an earlier one, goes by its position. */
export function columnsIn({ layout: { names }, rows, cells }: Table): Column[] {
  const taken = new Set<string>();
  let having = indexesOf(rows);
  return cells.map((values, at) => {
    if (values.length < having.length) having = having.filter((row) => rows[row].width > at);
    const name = names[at] && taken.size < taken.add(names[at]).size ? names[at] : `#${at}`;
    return { name, rows: having, values };
  });
}

function firstTable(lines: readonly string[]): Table | undefined {
  for (let start = 0; start <= MAX_TITLE_LINES && start < lines.length; start++) {
    const layout = layoutAt(lines, start);
    if (layout) return { layout, start, rows: [], cells: [] };
  }
}

function layoutAt(lines: readonly string[], start: number): Layout | undefined {
  if (lines[start].length > MAX_LINE_CHARS || isRule(lines[start])) return undefined;
  return ruledAt(lines, start) ?? delimitedAt(lines, start) ?? alignedAt(lines, start);
}
