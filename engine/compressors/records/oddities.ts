import { masked } from "../signals.ts";
import { type Column, tally } from "./entry.ts";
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
/** A column with more values than this holds names or measures, not categories. */
const MAX_CATEGORIES = 32;
/** Up to this many rows with one oddity are all shown. Of more, the first and last are. */
const FEW = 4;
/** An outlier lies this many spreads (10th to 90th percentile) outside them: past a long tail. */
const OUTLIER_SPREADS = 3;
/** Only the start of a long value decides its form. */
const FORM_CHARS = 80;
const MOMENT = /\d\d:\d\d|^\d{4}-\d\d-\d\d/;

/** Ways to class values, the finest first: as they are, without numbers, by their first word. */
const CLASSINGS: readonly ((value: string) => string)[] = [
  (value) => value,
  (value) => masked(value.slice(0, FORM_CHARS)),
  (value) => masked(/^\s{0,20}\S{0,40}/.exec(value)![0]),
];

/** All of a few rows, or the first and last of many. */
export function aFew(rows: number[]): number[] {
  return rows.length <= FEW ? rows : [rows[0], rows[rows.length - 1]];
}

/** Rare values of a column, by the finest classing under which most of its values are usual. */
export function rareValues({ rows, values }: Column, numeric: boolean): Oddity[] {
  if (MOMENT.test(values[0].slice(0, FORM_CHARS / 2))) return [];
  for (const classOf of CLASSINGS) {
    const classes: string[] = [];
    const counts = tally(classify(values, classOf, classes), MAX_CATEGORIES);
    const rare = counts.filter(([, count]) => count <= Math.max(1, values.length * RARE_SHARE));
    const tail = rare.reduce((sum, [, count]) => sum + count, 0);
    if (counts.length > 0 && tail <= Math.max(2, values.length * MAX_TAIL_SHARE)) {
      return rare.map(([value, count]) => ({
        rows: aFew(rows.filter((_, index) => classes[index] === value)),
        surprise: values.length / Math.sqrt(count) / counts.length,
      }));
    }
    if (numeric) break;
  }
  return [];
}

/** Lazy, so that a column of unique values is given up after its first rows. */
function* classify(values: string[], classOf: (value: string) => string, classes: string[]) {
  for (let index = 0; index < values.length; index++) {
    const repeated = values[index] === values[index - 1];
    yield classes[index] = repeated ? classes[index - 1] : classOf(values[index]);
  }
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
export function outliers({ rows }: Column, numbers: Float64Array): Oddity[] {
  // Sorting puts what is not a number last.
  const all = numbers.toSorted();
  const sorted = all.subarray(0, all.findLastIndex((number) => !Number.isNaN(number)) + 1);
  if (sorted.length < MIN_VALUES) return [];
  const tenth = Math.ceil(sorted.length / 10);
  const [low, high] = [sorted[tenth], sorted[sorted.length - 1 - tenth]];
  const spread = high - low || Math.abs(high) || 1;
  const above: Oddity[] = [];
  const below: Oddity[] = [];
  numbers.forEach((number, index) => {
    const spreads = Math.max(number - high, low - number) / spread;
    if (!(spreads > OUTLIER_SPREADS)) return;
    (number > high ? above : below).push({ rows: [rows[index]], surprise: spreads * spreads });
  });
  return [above, below].flatMap((side) => side.sort(bySurprise).slice(0, FEW));
}

/** The rows with a column's greatest and least number, unless those are simply its ends. */
export function extremes({ rows }: Column, numbers: Float64Array): Oddity[] {
  if (isOrdered(numbers)) return [];
  const [least, greatest] = extremesOf(numbers);
  return [{ rows: [rows[greatest]], surprise: 1 }, { rows: [rows[least]], surprise: 0.5 }];
}

/** Sorts the most surprising first. */
export function bySurprise(a: Oddity, b: Oddity): number {
  return b.surprise - a.surprise;
}
