import type { Column } from "./entry.ts";

/** Rows that have something in common: how many, and all of a few or the first and last of many. */
export interface Class {
  count: number;
  rows: number[];
  /** Where in the column the first of them is. */
  first: number;
}

type Naming = (value: string, index: number) => string | undefined;

/** Up to this many rows with one oddity are all shown. Of more, the first and last are. */
export const FEW = 4;
/** A column with more values than this holds names or measures, not categories. */
export const MAX_CATEGORIES = 32;

/** All of a few rows, or the first and last of many. */
export function aFew(rows: number[]): number[] {
  return rows.length <= FEW ? rows : [rows[0], rows[rows.length - 1]];
}

/** A class for each value of a column, if it holds categories. */
export function distinctIn(column: Column): Class[] | undefined {
  if (column.distinct === undefined) {
    column.distinct = scan(column, (value) => value, MAX_CATEGORIES) ?? null;
  }
  return column.distinct ?? undefined;
}

/**
 * The classes of a column's values, in order of first appearance. A value for which `nameOf` gives
 * nothing is in none. `undefined` if there are more than `limit`.
 */
export function classesOf(column: Column, nameOf: Naming, limit = Infinity): Class[] | undefined {
  const distinct = distinctIn(column);
  if (!distinct) return scan(column, nameOf, limit);
  const groups = Map.groupBy(distinct, ({ first }) => nameOf(column.values[first], first));
  groups.delete(undefined);
  return groups.size > limit ? undefined : [...groups.values()].map(merged);
}

function merged(classes: Class[]): Class {
  if (classes.length === 1) return classes[0];
  const count = classes.reduce((sum, each) => sum + each.count, 0);
  const rows = classes.flatMap((each) => each.rows).sort((a, b) => a - b);
  return { count, rows: count <= FEW ? rows : [rows[0], rows.at(-1)!], first: classes[0].first };
}

function scan({ rows, values }: Column, nameOf: Naming, limit: number): Class[] | undefined {
  const byName = new Map<string, Class>();
  let found: Class | undefined;
  for (let index = 0; index < values.length; index++) {
    if (index === 0 || values[index] !== values[index - 1]) {
      const name = nameOf(values[index], index);
      found = name === undefined ? undefined : byName.get(name);
      if (name !== undefined && !found) {
        byName.set(name, found = { count: 0, rows: [], first: index });
      }
      if (byName.size > limit) return undefined;
    }
    // Past a few, each row takes the place of the last.
    if (found) found.rows[Math.min(found.count++, FEW)] = rows[index];
  }
  return [...byName.values()].map(({ count, rows, first }) => ({ count, rows: aFew(rows), first }));
}
