import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { counted, withGaps } from "../gaps.ts";
import { windowsOf } from "../lines.ts";
import { describe, type LogEntry, readEntries } from "../log/entries.ts";
import { fitTemplates } from "../log/templates.ts";
import { oddNames } from "../paths/names.ts";
import { byTemplate, columnsOf, indexesOf } from "../records/entry.ts";
import { isOrdered, measuresIn } from "../records/numbers.ts";
import { MIN_VALUES } from "../records/oddities.ts";
import { selectNotable } from "../records/select.ts";

/** Shorter output is read whole. */
const MIN_LINES = 100;
/** A program that fills in a few wordings prints at least this many lines of each, on average. */
const LINES_PER_TEMPLATE = 10;
/** Nearly every such line has a value in it. People's writing has few. */
const MIN_VALUED_SHARE = 0.8;
/** A word with a digit, or a path. */
const VALUE = /[\d/]|\w\.\w/;
/** Statements, assignments, markup, lists and trees: a line of these depends on its neighbours. */
const STRUCTURE = /[{},(\\]$|\S;$| :?= |^\s*(?:[-*+] |[<{}│├└])|^[\w.-]+=\S*$/;
const MAX_STRUCTURE_SHARE = 0.1;
/** Values are compared word by word, so the odd cell of `a,b,c` would go unseen. */
const FUSED = /^\S*$|[,;|]\S{0,80}[,;|]\S{0,80}[,;|]/;
const SAMPLE_CHARS = 300;
/** Whoever prints times or sizes wants the largest few. */
const LARGEST = 5;

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  if (options.forAgent || lines.length < MIN_LINES || !isUniform(lines)) return undefined;
  const spans = indexesOf(lines, (line) => line.trim()).map((at) => ({ from: at, to: at }));
  const entries = readEntries(lines, spans, VALUE);
  const kept = selectNotable(entries, options);
  for (const row of standingOut(entries)) kept.add(row);
  return withGaps(lines, entries, kept, {
    describe: (run) =>
      run.some(({ label }) => /\p{L}/u.test(label)) ? describe(run) : counted(run.length, "row"),
  });
}

function isUniform(lines: readonly string[]): boolean {
  const sample = windowsOf(lines).map((line) => line.slice(0, SAMPLE_CHARS).trimEnd())
    .filter(Boolean);
  const share = (test: RegExp) => sample.filter((line) => test.test(line)).length / sample.length;
  const templates = new Set(fitTemplates(sample, VALUE).map(({ template }) => template));
  return share(VALUE) >= MIN_VALUED_SHARE &&
    share(STRUCTURE) + share(FUSED) <= MAX_STRUCTURE_SHARE &&
    templates.size * LINES_PER_TEMPLATE <= sample.length;
}

/** The rows with the greatest of each measure, and with the oddest names in a column of paths. */
function standingOut(entries: LogEntry[]): number[] {
  const groups = byTemplate(entries);
  return [...groups.values()].flatMap((group) => columnsOf(entries, group)).flatMap((column) => {
    if (column.rows.length < Math.max(MIN_VALUES, entries.length / 4)) return [];
    const numbers = measuresIn(column);
    if (numbers) return isOrdered(numbers) ? [] : largest(numbers).map((at) => column.rows[at]);
    const paths = column.values.map((value) => value.replace(/['"]$/, ""));
    const files = paths.filter((path) => path.includes("/") && /\.[a-z]{1,9}$/.test(path));
    return files.length > paths.length / 2
      ? oddNames(paths).map((index) => column.rows[index])
      : [];
  });
}

function largest(numbers: Float64Array): number[] {
  const floor = numbers.filter((number) => !Number.isNaN(number)).sort().at(-LARGEST - 1)!;
  return [...numbers.keys()].filter((at) => numbers[at] > floor);
}
