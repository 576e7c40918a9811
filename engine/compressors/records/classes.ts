import type { Column } from "./entry.ts";

/** Rows that have something in common: how many, and all of a few or the first and last of many. */
export interface Class {
  count: number;
  rows: number[];
}

/** Up to this many rows with one oddity are all shown. Of more, the first and last are. */
export const FEW = 4;

/** All of a few rows, or the first and last of many. */
export function aFew(rows: number[]): number[] {
  return rows.length <= FEW ? rows : [rows[0], rows[rows.length - 1]];
}

/**
 * The classes of a column's values, in order of first appearance. A value for which `nameOf` gives
 * nothing is in none. `undefined` as soon as there are more than `limit`.
 */
export function classesOf(
  { rows, values }: Column,
  nameOf: (value: string, index: number) => string | undefined,
  limit = Infinity,
): Class[] | undefined {
  const byName = new Map<string, Class>();
  let found: Class | undefined;
  for (let index = 0; index < values.length; index++) {
    if (index === 0 || values[index] !== values[index - 1]) {
      const name = nameOf(values[index], index);
      found = name === undefined ? undefined : byName.get(name);
      if (name !== undefined && !found) byName.set(name, found = { count: 0, rows: [] });
      if (byName.size > limit) return undefined;
    }
    // Past a few, each row takes the place of the last.
    if (found) found.rows[Math.min(found.count++, FEW)] = rows[index];
  }
  return [...byName.values()].map(({ count, rows }) => ({ count, rows: aFew(rows) }));
}
