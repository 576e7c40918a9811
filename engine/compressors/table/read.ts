import type { Span } from "../gaps.ts";
import { alignedAt } from "./aligned.ts";
import { delimitedAt } from "./delimited.ts";
import { fitsUnder, isRule, type Layout, MAX_LINE_CHARS } from "./layout.ts";
import { ruledAt } from "./ruled.ts";

/** A row, with any empty rows and rules that follow it. */
export interface Row extends Span {
  cells: string[];
}

/** A table, and the line of its header, or of its first row if it has no header. */
export interface Table {
  layout: Layout;
  start: number;
  rows: Row[];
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
    const last = table.rows.at(-1);
    if (isRule(line) || (table.layout.padded ? line.trim() === "" : EMPTY_ROW.test(line))) {
      if (last?.to === index - 1) last.to = index;
      interrupted ||= !isRule(line) || isRule(lines[index - 1]);
      continue;
    }
    const next: Layout | undefined = interrupted ? layoutAt(lines, index) : undefined;
    if (next?.certain) {
      tables.push(table = { layout: next, start: index, rows: [] });
      interrupted = false;
      continue;
    }
    const row = table.layout.rowAt(lines, index);
    interrupted = !row;
    if (row) table.rows.push({ from: index, to: row.to, cells: row.cells });
    index = row?.to ?? index;
  }
  return tables.filter(({ rows }) => rows.length > 0);
}

function firstTable(lines: readonly string[]): Table | undefined {
  for (let start = 0; start <= MAX_TITLE_LINES && start < lines.length; start++) {
    const layout = layoutAt(lines, start);
    if (layout) return { layout, start, rows: [] };
  }
}

function layoutAt(lines: readonly string[], start: number): Layout | undefined {
  if (lines[start].length > MAX_LINE_CHARS || isRule(lines[start])) return undefined;
  return ruledAt(lines, start) ?? delimitedAt(lines, start) ?? alignedAt(lines, start);
}
