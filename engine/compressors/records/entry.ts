import type { Class } from "./classes.ts";
import { type Cells, type Fields, NO_FIELDS } from "./fields.ts";

/** What the selector needs to know of one record: a log entry, an object, a row or an element. */
export interface Entry {
  /** The record as written. It is searched for errors and for the query's words. */
  text: string;
  /**
   * Its values by column, as written, without quotes. A missing value has no key. A column with no
   * name of its own is `#` and its position, and gaps say nothing about it.
   */
  fields: Fields;
  /** Its kind, where a run mixes kinds. Values are compared only within one kind. */
  template?: string;
}

/** The values of one field. `values[n]` belongs to the entry whose index is `rows[n]`. */
export interface Column {
  name: string;
  rows: number[];
  values: string[];
  /** What `measuresIn` found, once it has been asked. */
  measures?: Float64Array | null;
  /** What `distinctIn` found, once it has been asked. */
  distinct?: Class[] | null;
}

/** An entry with no fields of its own: it has none, or its columns are given apart from it. */
export function textEntry(text: string): Entry {
  return { text, fields: NO_FIELDS };
}

/** The indexes of some items, or of those that pass a test. */
export function indexesOf<T>(
  items: readonly T[],
  test?: (item: T, index: number) => unknown,
): number[] {
  if (!test) return items.map((_, index) => index);
  const indexes: number[] = [];
  for (let index = 0; index < items.length; index++) {
    if (test(items[index], index)) indexes.push(index);
  }
  return indexes;
}

/** The indexes of the entries of each template. */
export function byTemplate(entries: readonly Entry[]): Map<string | undefined, number[]> {
  const rows = indexesOf(entries);
  const first = entries[0]?.template;
  return entries.every(({ template }) => template === first)
    ? new Map([[first, rows]])
    : Map.groupBy(rows, (row) => entries[row].template);
}

/** The columns of the entries at `rows` that are `wanted`, in order of first appearance. */
export function columnsOf(
  entries: readonly Entry[],
  rows = indexesOf(entries),
  wanted = (_name: string) => true,
): Column[] {
  const cellsAt = (row: number) => entries[row]?.fields as Partial<Cells> | undefined;
  const places = cellsAt(rows[0])?.places;
  // Where all have the same names, as nearly always, each column is made at its full length.
  if (places && rows.every((row) => cellsAt(row)!.places === places)) {
    return [...places].filter(([name]) => wanted(name)).map(([name, at]) => (
      { name, rows, values: rows.map((row) => cellsAt(row)!.values![at]) }
    ));
  }
  const columns = new Map<string, Column>();
  let row = 0;
  const add = (value: string, name: string) => {
    let column = columns.get(name);
    if (!column) columns.set(name, column = { name, rows: [], values: [] });
    column.rows.push(row);
    column.values.push(value);
  };
  for (row of rows) entries[row].fields.forEach(add);
  return [...columns.values()].filter(({ name }) => wanted(name));
}

/** How often each value occurs, the commonest first. */
export function tally(values: readonly (string | undefined)[]): [string, number][] {
  const counts = new Map<string, [string, number]>();
  let count: [string, number] | undefined;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value === undefined) continue;
    if (value !== count?.[0]) count = counts.get(value);
    if (count) count[1]++;
    else counts.set(value, count = [value, 1]);
  }
  return [...counts.values()].sort((a, b) => b[1] - a[1]);
}
