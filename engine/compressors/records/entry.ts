/** What the selector needs to know of one record: a log entry, an object, a row or an element. */
export interface Entry {
  /** The record as written. It is searched for errors and for the query's words. */
  text: string;
  /**
   * Its values by column, as written, without quotes. A missing value has no key. A column with no
   * name of its own is `#` and its position, and gaps say nothing about it.
   */
  fields: ReadonlyMap<string, string>;
  /** Its kind, where a run mixes kinds. Values are compared only within one kind. */
  template?: string;
}

/** The values of one field. `values[n]` belongs to the entry whose index is `rows[n]`. */
export interface Column {
  name: string;
  rows: number[];
  values: string[];
}

/** The columns of the entries at `rows`, in order of first appearance. */
export function columnsOf(
  entries: readonly Entry[],
  rows: Iterable<number> = entries.keys(),
): Column[] {
  const columns = new Map<string, Column>();
  for (const row of rows) {
    entries[row].fields.forEach((value, name) => {
      let column = columns.get(name);
      if (!column) columns.set(name, column = { name, rows: [], values: [] });
      column.rows.push(row);
      column.values.push(value);
    });
  }
  return [...columns.values()];
}

/** How often each value occurs, the commonest first. Nothing if over `limit` values differ. */
export function tally(values: Iterable<string>, limit = Infinity): [string, number][] {
  const counts = new Map<string, [string, number]>();
  for (const value of values) {
    const count = counts.get(value);
    if (count) count[1]++;
    else if (counts.set(value, [value, 1]).size > limit) return [];
  }
  return [...counts.values()].sort(([, a], [, b]) => b - a);
}
