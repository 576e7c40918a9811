import { masked } from "../signals.ts";
import { aFew, type Class, classesOf, distinctIn, FEW, MAX_CATEGORIES } from "./classes.ts";
import type { Column } from "./entry.ts";
import { extremesOf, isOrdered } from "./numbers.ts";

/** Rows that stand out in one column, and by how much: 1 is barely, and there is no ceiling. */
export interface Oddity {
  rows: number[];
  surprise: number;
}

/** Among fewer values than this, nothing is usual and so nothing is odd. */
export const MIN_VALUES = 8;
/** A value is rare in one row of twenty. */
const RARE_SHARE = 0.05;
/** Where more rows than this share are rare, the column merely has a long tail. */
const MAX_TAIL_SHARE = 0.12;
/** An outlier lies this many spreads (10th to 90th percentile) outside them: past a long tail. */
const OUTLIER_SPREADS = 3;
/** Percentiles come from this many numbers, taken at golden-ratio steps, which no period follows. */
const SAMPLE = { numbers: 2048, step: (Math.sqrt(5) - 1) / 2 };
/** Only the start of a long value decides its form. */
const FORM_CHARS = 80;
const FIRST_WORD = /^\s{0,20}\S{0,40}/;
const MOMENT = /\d\d:\d\d|^\d{4}-\d\d-\d\d/;

/** Ways to class values, the finest first: as they are, without numbers, by their first word. */
const CLASSINGS: readonly ((column: Column) => Class[] | undefined)[] = [
  distinctIn,
  (column) => classesOf(column, (value) => masked(value.slice(0, FORM_CHARS)), MAX_CATEGORIES),
  (column) => classesOf(column, (value) => masked(FIRST_WORD.exec(value)![0]), MAX_CATEGORIES),
];

/** Whether few enough of a column's rows are in a class. */
export function isRare({ count }: Class, { rows }: Column): boolean {
  return count <= Math.max(1, rows.length * RARE_SHARE);
}

/** Rare values of a column, by the finest classing under which most of its values are usual. */
export function rareValues(column: Column, numeric: boolean): Oddity[] {
  const { values } = column;
  if (MOMENT.test(values[0].slice(0, FORM_CHARS / 2))) return [];
  for (const classing of numeric ? CLASSINGS.slice(0, 1) : CLASSINGS) {
    const classes = classing(column);
    if (!classes) continue;
    const rare = classes.filter((each) => isRare(each, column));
    const tail = rare.reduce((sum, { count }) => sum + count, 0);
    if (tail > Math.max(2, values.length * MAX_TAIL_SHARE)) continue;
    return rare.map(({ count, rows }) => (
      { rows, surprise: values.length / Math.sqrt(count) / classes.length }
    ));
  }
  return [];
}

/** A field that few of `group` have, or that few lack. */
export function oddPresence({ rows }: Column, group: readonly number[]): Oddity[] {
  const count = Math.min(rows.length, group.length - rows.length);
  if (count === 0 || count > Math.max(1, group.length * RARE_SHARE)) return [];
  const having = new Set(rows);
  const odd = count === rows.length ? rows : group.filter((row) => !having.has(row));
  return [{ rows: aFew(odd), surprise: group.length / count }];
}

/** The few numbers farthest above the rest, and the few farthest below. */
export function outliers({ rows }: Pick<Column, "rows">, numbers: Float64Array): Oddity[] {
  const sorted = sortedSample(numbers);
  if (sorted.length < MIN_VALUES) return [];
  const tenth = Math.ceil(sorted.length / 10);
  const [low, high] = [sorted[tenth], sorted[sorted.length - 1 - tenth]];
  const spread = high - low || Math.abs(high) || 1;
  const above: Oddity[] = [];
  const below: Oddity[] = [];
  for (let index = 0; index < numbers.length; index++) {
    const number = numbers[index];
    const spreads = Math.max(number - high, low - number) / spread;
    if (!(spreads > OUTLIER_SPREADS)) continue;
    (number > high ? above : below).push({ rows: [rows[index]], surprise: spreads * spreads });
  }
  return [above, below].flatMap((side) => side.sort(bySurprise).slice(0, FEW));
}

/** The numbers in order, without `NaN`. Of very many, a sample. */
function sortedSample(numbers: Float64Array): Float64Array {
  const sample = numbers.slice(0, SAMPLE.numbers);
  for (let at = 0; at < sample.length && sample.length < numbers.length; at++) {
    sample[at] = numbers[Math.floor(at * SAMPLE.step % 1 * numbers.length)];
  }
  // Sorting puts what is not a number last.
  return sample.subarray(0, sample.sort().findLastIndex((number) => !Number.isNaN(number)) + 1);
}

/** The rows with a column's greatest and least number, unless those are simply its ends. */
export function extremes({ rows }: Pick<Column, "rows">, numbers: Float64Array): Oddity[] {
  if (isOrdered(numbers)) return [];
  const [least, greatest] = extremesOf(numbers);
  return [{ rows: [rows[greatest]], surprise: 1 }, { rows: [rows[least]], surprise: 0.5 }];
}

/** Sorts the most surprising first. */
export function bySurprise(a: Oddity, b: Oddity): number {
  return b.surprise - a.surprise;
}
