import type { CompressorOptions } from "../compressor.ts";
import { counted } from "../gaps.ts";
import { extremesOf } from "../records/numbers.ts";
import { aFew, extremes, outliers, rareValues } from "../records/oddities.ts";
import { queryWords } from "../signals.ts";
import type { JsonNode } from "./parse.ts";

/** Which members of an array are shown, and what the `count` others from `start` on hold. */
export interface Choice {
  kept: ReadonlySet<number>;
  describe(start: number, count: number): string;
}

/** Whether a value is a number. */
export function isNumber(text: string, { start }: JsonNode): boolean {
  return text[start] === "-" || (text[start] >= "0" && text[start] <= "9");
}

/** An array of numbers is one column. Reading each as a record would take several times as long. */
export function chooseNumbers(text: string, nodes: JsonNode[], options: CompressorOptions): Choice {
  const values = nodes.map(({ start, end }) => text.slice(start, end));
  const column = { name: "value", rows: values.map((_, row) => row), values };
  const numbers = new Float64Array(values.length).map((_, row) => Number(values[row]));
  const odd = [rareValues(column, true), outliers(column, numbers), extremes(column, numbers)];
  const asked = queryWords(options.query)
    .flatMap((word) => aFew(column.rows.filter((row) => values[row].includes(word))));
  return {
    kept: new Set([0, values.length - 1, ...odd.flat().flatMap(({ rows }) => rows), ...asked]),
    describe(start, count) {
      const [least, greatest] = extremesOf(numbers.subarray(start, start + count))
        .map((row) => values[start + row]);
      return `${counted(count, "number")}, ${least} to ${greatest}`;
    },
  };
}
