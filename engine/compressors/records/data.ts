import type { CompressorOptions } from "../compressor.ts";
import { type Column, columnsOf, type Entry, tally } from "./entry.ts";
import { extremesOf, isOrdered, measuresIn } from "./numbers.ts";
import { aFew, MIN_VALUES, outliers } from "./oddities.ts";
import { selectNotable } from "./select.ts";

/** A flaw is in one row of twenty at most. In more, it is how the data is. */
const RARE_SHARE = 0.05;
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
  const flaws: number[][] = [];
  const peaks: number[] = [];
  for (const column of columns) {
    const numbers = measuresIn(column);
    if (numbers && !isOrdered(numbers)) peaks.push(column.rows[extremesOf(numbers)[1]]);
    if (STATE.test(column.name)) unusualStates(column).forEach((row) => kept.add(row));
    flaws.push(...numbers ? oddNumbers(column, numbers) : [...oddForms(column), oddDates(column)]);
  }
  if (columns.length > 0) flaws.push(repeatedKeys(columns[0]));
  const flawed = new Set(flaws.sort((a, b) => a.length - b.length).flatMap(aFew));
  for (const row of [...flawed].slice(0, MAX_FLAWED)) kept.add(row);
  for (const row of peaks.slice(0, MAX_PEAKS)) kept.add(row);
  return kept;
}

/** The rows of each rare class. `classOf` gives nothing for an ordinary value. */
function rareClasses({ rows }: Column, classOf: (index: number) => string | undefined): number[][] {
  const classes = new Map<string, number[]>();
  for (let index = 0; index < rows.length; index++) {
    const name = classOf(index);
    if (name !== undefined) {
      (classes.get(name) ?? classes.set(name, []).get(name)!).push(rows[index]);
    }
  }
  return [...classes.values()].filter(({ length }) =>
    length <= Math.max(1, rows.length * RARE_SHARE)
  );
}

function oddNumbers(column: Column, numbers: Float64Array): number[][] {
  return rareClasses(column, (index) => {
    if (Number.isNaN(numbers[index])) return formOf(column.values[index]);
    return numbers[index] < 0 ? "negative" : numbers[index] === 0 ? "zero" : undefined;
  });
}

function oddForms(column: Column): number[][] {
  const { values } = column;
  const forms: string[] = [];
  const known = new Set<string>();
  for (let index = 0; index < values.length && known.size <= FORMS.count; index++) {
    const repeated = values[index] === values[index - 1];
    known.add(forms[index] = repeated ? forms[index - 1] : formOf(values[index]));
  }
  if (known.size <= FORMS.count) return rareClasses(column, (index) => forms[index]);
  return rareClasses(column, (index) => NO_VALUE.test(values[index]) ? values[index] : undefined);
}

/** A value's punctuation: `a@a.a` for an address, `a-a-a` for a date. */
function formOf(value: string): string {
  return NO_VALUE.test(value)
    ? value
    : value.slice(0, FORMS.chars).replace(/[\p{L}\p{N} ]+/gu, "a");
}

function oddDates(column: Column): number[] {
  if (!DATE.test(column.values[0])) return [];
  const months = Float64Array.from(column.values, (value) => {
    const match = DATE.exec(value);
    return match ? Number(match[1]) * 12 + Number(match[2]) : NaN;
  });
  // Counted from the middle row, a year's distance stands out even where all others share a month.
  const middle = months[months.length >> 1] || months[0];
  return outliers(column, months.map((month) => month - middle)).flatMap(({ rows }) => rows);
}

function unusualStates({ rows, values }: Column): number[] {
  const most = Math.min(UNUSUAL_STATE.rows, rows.length * UNUSUAL_STATE.share);
  const states = values.map((value) => value.replace(/ \d.*/, ""));
  const unusual = tally(states, UNUSUAL_STATE.rows).filter(([, count]) => count <= most);
  return rows.filter((_, index) => unusual.some(([state]) => state === states[index]));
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
