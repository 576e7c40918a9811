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

const NUMBER = String.raw`\s*-?\d[\d.eE+-]*\s*`;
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
  const width = nodes[0].children?.length;
  if (width !== undefined && (width === 0 || width > MAX_TUPLE)) return undefined;
  const form = new RegExp(width ? `\\[${NUMBER}(?:,${NUMBER}){${width - 1}}\\]` : NUMBER, "y");
  const fits = ({ start, key }: JsonNode) => {
    form.lastIndex = start;
    return key === undefined && form.test(text);
  };
  if (!nodes.every(fits)) return undefined;
  const rows = indexesOf(nodes);
  const columns = Array.from({ length: width ?? 1 }, (_, at) => {
    const valueAt = (row: number) => numberIn(text, nodes[row], at);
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

/** A number as written, or the one at a position in a tuple. */
function numberIn(text: string, { start, end }: JsonNode, position: number): string {
  if (text[start] !== "[") return text.slice(start, end);
  let from = start + 1;
  for (let skipped = 0; skipped < position; skipped++) from = text.indexOf(",", from) + 1;
  const comma = text.indexOf(",", from);
  return text.slice(from, comma < 0 || comma >= end ? end - 1 : comma).trim();
}

/** Only numbers that repeat a few values have rare ones, and measures show at once that they do not. */
function mayBeCodes(numbers: Float64Array): boolean {
  return new Set(numbers.subarray(0, 4 * MAX_CATEGORIES)).size <= MAX_CATEGORIES;
}
