import { indexesOf } from "../records/entry.ts";
import type { XmlEntry } from "./entries.ts";

/** A coverage report is read for its worst few files. */
const WORST = 3;
/** Where Cobertura, Clover and JaCoCo put a line's number, and how often it ran. */
const LINE_FIELDS = [["number", "hits"], ["num", "count"], ["nr", "ci"]];
/** A gap lists this many stretches of lines that never ran. */
const MAX_STRETCHES = 12;

/** A source line's number and whether it ran, if the element is one of a coverage report. */
export function coveredLine(
  { node, fields }: XmlEntry,
): [number: string, ran: boolean] | undefined {
  const keys = node.name === "line" &&
    LINE_FIELDS.find((pair) => pair.every((k) => fields.get(k) !== undefined));
  return keys ? [fields.get(keys[0])!, fields.get(keys[1]) !== "0"] : undefined;
}

/** Which of some source lines never ran: `4 with no hits (3, 7-9)`. */
export function missedLines(entries: XmlEntry[]): string[] {
  const lines = entries.map(coveredLine);
  const missed = (at: number) => lines[at]?.[1] === false;
  const stretches: string[] = [];
  let count = 0;
  lines.forEach((line, at) => {
    if (!missed(at)) return;
    count++;
    if (!missed(at - 1)) stretches.push(line![0]);
    else if (!missed(at + 1)) stretches[stretches.length - 1] += `-${line![0]}`;
  });
  const more = stretches.length > MAX_STRETCHES ? ", …" : "";
  return count
    ? [`${count} with no hits (${stretches.slice(0, MAX_STRETCHES).join(", ")}${more})`]
    : [];
}

/** The indexes of the entries that miss the most, and of those that miss the greatest share. */
export function leastCovered(entries: XmlEntry[]): number[] {
  const misses = entries.map(missesOf);
  return (["count", "share"] as const).flatMap((by) =>
    indexesOf(misses, (each) => each[by] > 0)
      .sort((a, b) => misses[b][by] - misses[a][by]).slice(0, WORST)
  );
}

function missesOf({ fields, node }: XmlEntry): { count: number; share: number } {
  const number = (name: string) => Number(fields.get(name) ?? NaN);
  if (fields.get("line-rate") !== undefined) {
    // Cobertura gives no count. An element's length grows with the lines that it lists.
    const share = 1 - number("line-rate");
    return { count: share * (node.end - node.start), share };
  }
  const total = number("metrics.statements") ||
    number("counter.missed") + number("counter.covered");
  const count = total - (number("metrics.coveredstatements") || number("counter.covered") || 0);
  return { count, share: count / total };
}
