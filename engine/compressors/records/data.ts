import type { CompressorOptions } from "../compressor.ts";
import { aFew, type Class, classesOf } from "./classes.ts";
import { type Column, columnsOf, type Entry } from "./entry.ts";
import { extremesOf, isOrdered, measuresIn } from "./numbers.ts";
import { isRare, MIN_VALUES, outliers } from "./oddities.ts";
import { selectNotable } from "./select.ts";

/** Flaws add this many rows at most, the rarest first, however wide the table. */
const MAX_FLAWED = 24;
/** Each row in an unusual state is shown, if so few are in that state. */
const UNUSUAL_STATE = { rows: 10, share: 0.15 };
/** The greatest value is shown for this many columns. */
const MAX_PEAKS = 8;
/** Values with more forms than this are free text, and the start of a value decides its form. */
const FORMS = { count: 5, chars: 60 };
const STATE = /(?:^|[ ._-])(?:stat(?:us|e)?|phase|health|ready|result|outcome|active|severity)$/i;
const NO_VALUE = /^(?:|""|-|\?|\\N|<?(?:null|none|nil|nan|n\/?a|unknown|undefined)>?)$/i;
const ONE_WORD = /^[A-Za-z\d ]+$/;
const WORDS = /[\p{L}\p{N} ]+/gu;
const DATE = /^(\d{4})[-/](\d\d)[-/]\d\d/;

/**
 * The indexes of the rows of a data set that are worth showing: the notable ones, and those with a
 * value that is absent, malformed, negative, out of its time or repeated where hardly any other is.
 */
export function selectData(
  entries: readonly Entry[],
  options: CompressorOptions,
  all: Column[] = columnsOf(entries),
): Set<number> {
  const kept = selectNotable(entries, options, all);
  const columns = all.filter(({ rows }) => rows.length >= MIN_VALUES);
  const flaws: Omit<Class, "first">[] = [];
  const peaks: number[] = [];
  for (const column of columns) {
    const numbers = measuresIn(column);
    if (numbers && !isOrdered(numbers)) peaks.push(column.rows[extremesOf(numbers)[1]]);
    if (STATE.test(column.name)) unusualStates(column).forEach((row) => kept.add(row));
    const classes = numbers ? oddNumbers(column, numbers) : formsOf(column);
    for (const each of classes) if (isRare(each, column)) flaws.push(each);
    if (!numbers) flaws.push(classOf(oddDates(column)));
  }
  if (columns.length > 0) flaws.push(classOf(repeatedKeys(columns[0])));
  const flawed = new Set(flaws.sort((a, b) => a.count - b.count).flatMap(({ rows }) => rows));
  for (const row of [...flawed].slice(0, MAX_FLAWED)) kept.add(row);
  for (const row of peaks.slice(0, MAX_PEAKS)) kept.add(row);
  return kept;
}

function classOf(rows: number[]) {
  return { count: rows.length, rows: aFew(rows) };
}

function oddNumbers(column: Column, numbers: Float64Array): Class[] {
  const nameOf = (value: string, index: number) => {
    if (Number.isNaN(numbers[index])) return formOf(value);
    return numbers[index] < 0 ? "negative" : numbers[index] === 0 ? "zero" : undefined;
  };
  return numbers.every((number) => number > 0) ? [] : classesOf(column, nameOf)!;
}

/** The forms of a column's values. In free text, only the ways to give no value are forms. */
function formsOf(column: Column): Class[] {
  return classesOf(column, formOf, FORMS.count) ??
    classesOf(column, (value) => NO_VALUE.test(value) ? value : undefined)!;
}

/** A value's punctuation: `a@a.a` for an address, `a-a-a` for a date. */
function formOf(value: string): string {
  if (NO_VALUE.test(value)) return value;
  if (ONE_WORD.test(value)) return "a";
  return value.slice(0, FORMS.chars).replace(WORDS, "a");
}

function oddDates(column: Column): number[] {
  if (!DATE.test(column.values[0])) return [];
  const months = new Float64Array(column.values.length).map((_, index) => {
    const match = DATE.exec(column.values[index]);
    return match ? Number(match[1]) * 12 + Number(match[2]) : NaN;
  });
  // Counted from the middle row, a year's distance stands out even where all others share a month.
  const middle = months[months.length >> 1] || months[0];
  return outliers(column, months.map((month) => month - middle)).flatMap(({ rows }) => rows);
}

function unusualStates(column: Column): number[] {
  const { rows, values } = column;
  const most = Math.min(UNUSUAL_STATE.rows, rows.length * UNUSUAL_STATE.share);
  const stateOf = (value: string) => value.includes(" ") ? value.replace(/ \d.*/, "") : value;
  const unusual = (classesOf(column, stateOf, UNUSUAL_STATE.rows) ?? [])
    .filter(({ count }) => count <= most).map(({ first }) => stateOf(values[first]));
  return unusual.length ? rows.filter((_, index) => unusual.includes(stateOf(values[index]))) : [];
}

/** The rows that share a key, where only one or two keys are shared. */
function repeatedKeys({ rows, values }: Column): number[] {
  const firstRows = new Map<string, number>();
  const repeated: number[] = [];
  for (let index = 0; index < values.length; index++) {
    const first = firstRows.get(values[index]);
    if (first === undefined) firstRows.set(values[index], rows[index]);
    else if (repeated.push(first, rows[index]) > 4) return [];
  }
  return repeated;
}
