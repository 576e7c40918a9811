import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { counted, note, withGaps } from "../gaps.ts";
import { selectData } from "../records/data.ts";
import type { Column } from "../records/entry.ts";
import { overview, troubleFacts } from "../records/facts.ts";
import { columnsIn, readTables, type Row } from "./read.ts";
import { tightLines } from "./tight.ts";

/** A name that a gap must list, after the heading of its column. */
type Named = [column: string, name: string];

/** An agent that asks for this few rows means to read them all. */
const MAX_READ_ROWS = 50;
/** A list of names with so few columns, such as their versions, is read for those too. */
const MAX_READ_COLUMNS = 3;
const NAME_COLUMN =
  /(?:^|[ _.-])(?:\w*names?|title|path|file|key|login|package|module|command|cmd|unit|repository|tag|mounted on)$/i;
/** Stands for a rule until gaps have been placed. No line holds a line break. */
const RULE = "\n";

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  const tables = readTables(lines);
  const tight = tightLines(lines, tables).map((line) => line ?? RULE);
  const kept = new Set<number>();
  const overviews = new Map<Row, string>();
  const names = new Map<Row, Named[]>();
  const all: Row[] = [];
  for (const each of tables) {
    const { rows } = each;
    const columns = columnsIn(each);
    const listed = options.forAgent ? nameColumns(columns) : [];
    for (const { name, rows: having, values } of listed) {
      having.forEach((row, at) => names.getOrInsert(rows[row], []).push([name, values[at]]));
    }
    const chosen = options.forAgent && isReadWhole(rows, listed)
      ? new Set(rows.keys())
      : selectData(rows, options, columns);
    for (const index of chosen) kept.add(all.length + index);
    rows.forEach((row) => all.push(row));
    const facts = chosen.size < rows.length / 2 ? overview(rows, columns) : [];
    if (facts.length) overviews.set(rows.at(-1)!, `all ${rows.length} rows: ${facts.join(", ")}`);
  }
  const parts = withGaps(tight, all, kept, {
    describe: (run) => describe(run, names),
    show(row): Part[] {
      const shown = tight.slice(row.from, row.to + 1);
      return overviews.has(row) ? [...shown, note(overviews.get(row)!)] : shown;
    },
  });
  const hasGaps = parts.some((part) => typeof part !== "string");
  return hasGaps ? parts.filter((part) => part !== RULE) : undefined;
}

export function tighten({ lines }: Input): string[] | undefined {
  const tables = readTables(lines);
  if (!tables.some(({ layout }) => layout.padded)) return undefined;
  return tightLines(lines, tables).filter((line) => line !== undefined);
}

/** The columns that are headed as names, or else the first whose words tell the rows apart. */
function nameColumns(columns: Column[]): Column[] {
  const worded = columns.filter(({ values }) =>
    values.filter((value) => /\p{L}{2}/u.test(value)).length > values.length / 2
  );
  const headed = worded.filter(({ name }) => NAME_COLUMN.test(name));
  const telling = worded.find(({ values }) => new Set(values).size > values.length / 2);
  return headed.length > 0 ? headed : telling ? [telling] : [];
}

function isReadWhole(rows: Row[], listed: Column[]): boolean {
  return rows.length <= MAX_READ_ROWS || (listed.length > 0 && rows[0].width <= MAX_READ_COLUMNS);
}

function describe(rows: Row[], names: Map<Row, Named[]>): string {
  const named = names.size > 0 ? rows.flatMap((row) => names.get(row) ?? []) : [];
  const lists = [...Map.groupBy(named, ([column]) => column)].map(([column, pairs]) => {
    const values = [...new Set(pairs.map(([, name]) => name))].filter(Boolean);
    return `; ${column}: ${values.map((v) => /[,;\n]/.test(v) ? JSON.stringify(v) : v).join(", ")}`;
  });
  return [counted(rows.length, "row"), ...troubleFacts(rows)].join(", ") + lists.join("");
}
