import type { Compressor, CompressorOptions, Part } from "./compressor.ts";
import { counted, note, type Span, withGaps } from "./gaps.ts";
import { selectData } from "./records/data.ts";
import { columnsOf, type Entry } from "./records/entry.ts";
import { Cells, type Places, placesOf } from "./records/fields.ts";
import { overview, troubleFacts } from "./records/facts.ts";
import { isTabular, readTables, type Table } from "./table/read.ts";
import { tightLines } from "./table/tight.ts";

interface RowEntry extends Entry, Span {
  /** The columns whose values a gap must list. */
  listed: string[];
}

/** An agent that asks for this few rows means to read them all. */
const MAX_READ_ROWS = 50;
/** A list of names with so few columns, such as their versions, is read for those too. */
const MAX_READ_COLUMNS = 3;
const NAME_COLUMN =
  /(?:^|[ _.-])(?:\w*names?|title|path|file|key|login|package|module|command|cmd|unit|repository|tag|mounted on)$/i;
/** Stands for a rule until gaps have been placed. No line holds a line break. */
const RULE = "\n";

/** CSV, TSV, Markdown, boxes and aligned columns: each row is a record. */
export const table: Compressor = {
  name: "table",
  safety: "S4",
  detects: ({ lines }) => isTabular(lines),
  compress({ lines }, options) {
    const tables = readTables(lines);
    const tight = tightLines(lines, tables).map((line) => line ?? RULE);
    const all: RowEntry[][] = [];
    let count = 0;
    const kept = new Set<number>();
    const overviews = new Map<RowEntry, string>();
    for (const each of tables) {
      const rows = entriesOf(lines, each, options);
      const columns = columnsOf(rows);
      const chosen = isReadWhole(rows, options)
        ? new Set(rows.keys())
        : selectData(rows, options, columns);
      for (const index of chosen) kept.add(count + index);
      all.push(rows);
      count += rows.length;
      const facts = chosen.size < rows.length / 2 ? overview(rows, columns) : [];
      if (facts.length) overviews.set(rows.at(-1)!, `all ${rows.length} rows: ${facts.join(", ")}`);
    }
    const parts = withGaps(tight, all.length === 1 ? all[0] : all.flat(), kept, {
      describe,
      show(row): Part[] {
        const shown = tight.slice(row.from, row.to + 1);
        return overviews.has(row) ? [...shown, note(overviews.get(row)!)] : shown;
      },
    });
    const hasGaps = parts.some((part) => typeof part !== "string");
    return hasGaps ? parts.filter((part) => part !== RULE) : undefined;
  },
  tighten({ lines }) {
    const tables = readTables(lines);
    if (!tables.some(({ layout }) => layout.padded)) return undefined;
    return tightLines(lines, tables).filter((line) => line !== undefined);
  },
};

function entriesOf(
  lines: readonly string[],
  { layout: { names }, rows }: Table,
  { forAgent }: CompressorOptions,
): RowEntry[] {
  const taken = new Set<string>();
  const keys = names.map((name, at) => name && taken.size < taken.add(name).size ? name : `#${at}`);
  const listed: string[] = [];
  const byWidth: Places[] = [];
  const entries = rows.map(({ from, to, cells }) => {
    byWidth[cells.length] ??= placesOf(cells.map((_, at) => keys[at] ?? `#${at}`));
    const fields = new Cells(byWidth[cells.length], cells);
    const text = from === to ? lines[from] : lines.slice(from, to + 1).join("\n");
    return { from, to, text, fields, listed };
  });
  if (forAgent) { for (const name of nameColumns(entries)) listed.push(name); }
  return entries;
}

/** The columns that are headed as names, or else the first whose words tell the rows apart. */
function nameColumns(entries: Entry[]): string[] {
  const worded = columnsOf(entries).filter(({ values }) =>
    values.filter((value) => /\p{L}{2}/u.test(value)).length > values.length / 2
  );
  const headed = worded.filter(({ name }) => NAME_COLUMN.test(name));
  const telling = worded.find(({ values }) => new Set(values).size > values.length / 2);
  return (headed.length > 0 ? headed : telling ? [telling] : []).map(({ name }) => name);
}

function isReadWhole(rows: RowEntry[], { forAgent }: CompressorOptions): boolean {
  const isList = rows[0].listed.length > 0 && rows[0].fields.size <= MAX_READ_COLUMNS;
  return Boolean(forAgent) && (rows.length <= MAX_READ_ROWS || isList);
}

function describe(rows: RowEntry[]): string {
  const names = rows[0].listed.map((column) => {
    const values = [...new Set(rows.flatMap(({ fields }) => fields.get(column) || []))];
    return `; ${column}: ${values.map((v) => /[,;\n]/.test(v) ? JSON.stringify(v) : v).join(", ")}`;
  });
  return [counted(rows.length, "row"), ...troubleFacts(rows)].join(", ") + names.join("");
}
