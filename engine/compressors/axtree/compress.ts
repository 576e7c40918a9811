import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { counted, note, runsOf, withGaps } from "../gaps.ts";
import { type Entry, indexesOf, textEntry } from "../records/entry.ts";
import { describeEntries, troubleFacts } from "../records/facts.ts";
import { repeatsIn } from "./repeats.ts";
import { type Row, rowsOf } from "./rows.ts";
import { matchesOf, MAX_MATCHES, placeOf, withContext, withinPage } from "./select.ts";
import { readTree } from "./tree.ts";

/** How a queried view says that it is empty. */
export const NO_MATCH: string = note("nothing matches the query");

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  const root = readTree(lines);
  if (root?.role !== "page") return undefined;
  const rows = rowsOf(root);
  return options.query?.trim() ? queried(rows, options.query) : whole(lines, rows, options);
}

function whole(lines: readonly string[], rows: Row[], options: { forAgent?: boolean }): Part[] {
  const repeats = repeatsIn(rows, options);
  const others = indexesOf(rows, (_, index) => !repeats.has(index));
  const kept = options.forAgent ? new Set(others) : withinPage(rows, others);
  const entries = new Map<Row, Entry>([...repeats].map(([index, entry]) => [rows[index], entry]));
  return withGaps(lines, rows, kept, {
    show,
    describe(run) {
      if (run.every((row) => entries.has(row))) {
        const noun = ["row", "option"].find((role) => role === run[0].node.role) ?? "item";
        return describeEntries([...new Set(run.map((row) => entries.get(row)!))], noun);
      }
      const trouble = troubleFacts(run.map(({ text }) => textEntry(text)));
      return [holdings(run), ...trouble].join(", ");
    },
  });
}

/** The matches, each after where it is. Gaps have no line numbers, which would cost more than the matches. */
function queried(rows: Row[], query: string): Part[] {
  const matches = matchesOf(rows, query);
  const best = matches.slice(0, MAX_MATCHES);
  const kept = withContext(rows, best);
  const places = new Map(best.map((index) => [index, placeOf(rows, index)]));
  const parts = runsOf(rows, kept).flatMap(({ kept, start, records }) => {
    if (!kept) return note(holdings(records));
    return records.map((row, at) => {
      const place = places.get(start + at)?.map((index) => rows[index].text.replace(/^group /, ""));
      return [...place ?? [], row.text].join(": ");
    });
  });
  const more = matches.filter((index) => !kept.has(index)).length;
  if (matches.length === 0) parts.push(NO_MATCH);
  if (more > 0) parts.push(note(`matches not shown: ${more}; add words`));
  return parts;
}

function show({ depth, text }: Row): string {
  return " ".repeat(depth) + text;
}

function holdings(run: Row[]): string {
  const controls = run.flatMap(({ shown }) => shown.filter(({ ref }) => ref));
  const noun = controls.every(({ role }) => role === "link") ? "link" : "control";
  const text = run.some(({ shown }) => shown.some(({ name, ref }) => name && !ref));
  if (controls.length === 0) return "text";
  return `${text ? "text, " : ""}${counted(controls.length, noun)}`;
}
