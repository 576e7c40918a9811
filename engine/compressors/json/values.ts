import type { CompressorOptions } from "../compressor.ts";
import { counted } from "../gaps.ts";
import { aFew, MAX_CATEGORIES } from "../records/classes.ts";
import { indexesOf, textEntry } from "../records/entry.ts";
import { describeEntries } from "../records/facts.ts";
import { extremesOf } from "../records/numbers.ts";
import * as odd from "../records/oddities.ts";
import { selectNotable } from "../records/select.ts";
import { queryWords } from "../signals.ts";
import { MAX_TUPLE, PLAIN, plainValue } from "./entries.ts";
import type { JsonNode } from "./parse.ts";

/** Which members of an array are shown, and what the `count` others from `start` on hold. */
export interface Choice {
  kept: ReadonlySet<number>;
  describe(start: number, count: number): string;
}

/** However many columns there are, a view stays short. */
const MAX_ODDITIES = 24;

/** The choice among strings, read as one column. `undefined` for other values. */
export function chooseStrings(
  text: string,
  nodes: JsonNode[],
  options: CompressorOptions,
): Choice | undefined {
  if (!nodes.every(({ start }) => text[start] === '"')) return undefined;
  const values = nodes.map((node) => plainValue(text, node));
  const entries = values.map(textEntry);
  const columnOf = (values: string[]) => ({ name: PLAIN, rows: indexesOf(values), values });
  return {
    kept: selectNotable(entries, options, [columnOf(values)]),
    describe(start, count) {
      const column = columnOf(values.slice(start, start + count));
      return describeEntries(entries.slice(start, start + count), "record", [column]);
    },
  };
}

/**
 * The choice among numbers, or among tuples of numbers, such as points. They are read as columns,
 * as making a record of each would take several times as long. `undefined` for other values.
 */
export function chooseNumbers(
  text: string,
  nodes: JsonNode[],
  { query }: CompressorOptions,
): Choice | undefined {
  const isNumber = ({ start }: JsonNode) => text[start] >= "-" && text[start] <= "9";
  const width = nodes[0].children?.length;
  const isTuple = ({ start, key, children }: JsonNode) =>
    text[start] === "[" && key === undefined && children!.length === width &&
    children!.every(isNumber);
  if (!nodes.every(width && width <= MAX_TUPLE ? isTuple : isNumber)) return undefined;
  const rows = indexesOf(nodes);
  const columns = Array.from({ length: width ?? 1 }, (_, at) => {
    const valueAt = (row: number) => {
      const { start, end } = nodes[row].children?.[at] ?? nodes[row];
      return text.slice(start, end);
    };
    const numbers = new Float64Array(rows.length);
    for (let row = 0; row < rows.length; row++) numbers[row] = parseFloat(valueAt(row));
    return { valueAt, numbers };
  });
  const oddities = columns.flatMap(({ valueAt, numbers }) => [
    ...mayBeCodes(numbers)
      ? odd.rareValues({ name: "", rows, values: rows.map(valueAt) }, true)
      : [],
    ...odd.outliers({ rows }, numbers),
    ...odd.extremes({ rows }, numbers),
  ]).sort(odd.bySurprise).slice(0, MAX_ODDITIES);
  const asked = queryWords(query).flatMap((word) =>
    aFew(rows.filter((row) => columns.some(({ valueAt }) => valueAt(row).includes(word))))
  );
  return {
    kept: new Set([0, rows.length - 1, ...oddities.flatMap(({ rows }) => rows), ...asked]),
    describe(start, count) {
      if (width) return counted(count, "record");
      const [{ numbers, valueAt }] = columns;
      const [least, greatest] = extremesOf(numbers.subarray(start, start + count))
        .map((row) => valueAt(start + row));
      return `${counted(count, "number")}, ${least} to ${greatest}`;
    },
  };
}

/** Only numbers that repeat a few values have rare ones, and measures show at once that they do not. */
function mayBeCodes(numbers: Float64Array): boolean {
  return new Set(numbers.subarray(0, 4 * MAX_CATEGORIES)).size <= MAX_CATEGORIES;
}
