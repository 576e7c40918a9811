import type { Column } from "./entry.ts";

/** A double holds any number of this many digits exactly. */
const EXACT_DIGITS = 15;
const NUMBER_START = /^[-+($€£.\d]/;
const DECIMAL = /^-?\d{1,20}\.\d{1,20}$/;
const QUANTITY =
  /^[($€£]?([-+]?(?:\d{1,20}(?:\.\d{1,20})?|\.\d{1,20})(?:e[+-]?\d{1,3})?) ?([a-zµ%€]{0,3})[),;]?$/i;
/** Digits in groups, or with a decimal comma: `1,234.5`, `1.234,5`, `1 234`, `12,5`. */
const GROUPED = /^[-+$€£]{0,2}\d{1,20}(?:[,.' \u00a0\u202f]\d{1,20}){1,6}(?: ?[%€])?$/;
/** A comma that cannot be between thousands, and so shows that a column has decimal commas. */
const DECIMAL_COMMA = /,(?:\d\d?|\d{4,})(?: ?[%€])?$|^-?0,|\.\d{3},/;
/** Units in seconds or bytes, so that `2s` outranks `900ms`. */
const SCALES: ReadonlyMap<string, number> = new Map([
  ...Object.entries({ "": 1, "%": 1, ns: 1e-9, us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, min: 60 }),
  ...Object.entries({ b: 1, kb: 1e3, mb: 1e6, gb: 1e9, k: 1e3, g: 1e9 }),
  ...Object.entries({ kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 }),
  ...Object.entries({ ki: 2 ** 10, mi: 2 ** 20, gi: 2 ** 30 }),
  ...Object.entries({ M: 1e6, t: 1e12, tb: 1e12, ti: 2 ** 40, m: 60, h: 3600, d: 86400, "€": 1 }),
]);
/** A column counts as numeric despite some nulls and dashes. */
const MIN_NUMERIC_SHARE = 0.5;
/** Numbers that name a thing, or a moment, and so have no meaningful extremes. */
const LABEL = /(?:^|[._ -])(?:[pt]?id|port|ts|timestamp)$|[a-z]I[dD]$/;

/** The numbers of a column, `NaN` for its other values, if it measures something. */
export function measuresIn(column: Column): Float64Array | undefined {
  if (column.measures === undefined) {
    column.measures = LABEL.test(column.name) ? null : numbersIn(column.values);
  }
  return column.measures ?? undefined;
}

function numbersIn(values: string[]): Float64Array | null {
  const numbers = new Float64Array(values.length);
  let others = 0;
  let decimalComma: boolean | undefined;
  for (let index = 0; index < values.length; index++) {
    let value = values[index];
    const repeats = index > 0 && value === values[index - 1];
    let number = repeats ? numbers[index - 1] : wholeNumber(value);
    if (!repeats && Number.isNaN(number) && NUMBER_START.test(value)) {
      if (GROUPED.test(value)) {
        decimalComma ??= values.some((each) => DECIMAL_COMMA.test(each) && GROUPED.test(each));
        if (decimalComma || !DECIMAL.test(value)) value = ungrouped(value, decimalComma);
      }
      number = quantityOf(value);
    }
    numbers[index] = number;
    if (Number.isNaN(number) && ++others > values.length * (1 - MIN_NUMERIC_SHARE)) return null;
  }
  return numbers;
}

/** The commonest kind of number, read without a pattern. `NaN` for any other text. */
function wholeNumber(value: string): number {
  if (value === "" || value.length > EXACT_DIGITS) return NaN;
  let number = 0;
  for (let at = 0; at < value.length; at++) {
    const digit = value.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return NaN;
    number = number * 10 + digit;
  }
  return number;
}

function quantityOf(value: string): number {
  if (DECIMAL.test(value)) return Number(value);
  const match = QUANTITY.exec(value);
  if (!match) return NaN;
  return Number(match[1]) * (SCALES.get(match[2]) ?? SCALES.get(match[2].toLowerCase()) ?? NaN);
}

function ungrouped(value: string, decimalComma: boolean): string {
  const marks = decimalComma ? /[$€£.'\s]/g : /[$€£,'\s]/g;
  return value.replace(marks, "").replace(",", ".");
}

/** The positions of the least and the greatest number, the first of each. */
export function extremesOf(numbers: Float64Array): [least: number, greatest: number] {
  let least = numbers.findIndex((number) => !Number.isNaN(number));
  let greatest = least;
  for (let index = least + 1; index < numbers.length; index++) {
    if (numbers[index] < numbers[least]) least = index;
    if (numbers[index] > numbers[greatest]) greatest = index;
  }
  return [least, greatest];
}

/** Whether numbers only rise or only fall, as counters and clocks do. */
export function isOrdered(numbers: Float64Array): boolean {
  let [rises, falls] = [false, false];
  for (let index = 1; index < numbers.length && !(rises && falls); index++) {
    rises ||= numbers[index] > numbers[index - 1];
    falls ||= numbers[index] < numbers[index - 1];
  }
  return !(rises && falls);
}
