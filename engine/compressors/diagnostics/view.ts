import type { CompressorOptions, Part } from "../compressor.ts";
import { counted, gapPays, note, type Span, withGaps } from "../gaps.ts";
import { charsIn } from "../lines.ts";
import { tally } from "../records/entry.ts";
import { clipped, mentions, queryWords } from "../signals.ts";
import type { Finding } from "./findings.ts";
import { layOut, type Remark } from "./layout.ts";
import { isError, repeatsAmong } from "./rules.ts";

/** A routine line between findings, which is only counted, under its label. */
export interface Step extends Span {
  label: string;
}

/** Neighbouring findings and steps, with only blank lines between them. */
interface Stretch extends Span {
  findings: Finding[];
  steps: Step[];
}

/** An agent with this few findings will fix each from its code frame, so they stay whole. */
const FEW_FINDINGS = 3;
/** Up to this many repeats of a rule keep their lines, and up to this many files their counts. */
const REPEATS = { lines: 24, files: 10 };
/** A summary shows this many details. Of more, the first and the last, its root cause. */
const MAX_DETAILS = 3;
/** A quoted type that is longer than this is cut short in a summary. */
const QUOTE_CHARS = 60;
const QUOTE = /(?<!\w)'([^']{1,4000})'|‘([^’]{1,4000})’/g;
/** More kinds of step than this would make a gap a list. */
const MAX_LABELS = 3;

/** The view in which each stretch of findings and steps is a gap, followed by its findings. */
export function foldFindings(
  lines: readonly string[],
  findings: Finding[],
  steps: Step[],
  options: CompressorOptions,
): Part[] {
  const folded = options.forAgent && findings.length <= FEW_FINDINGS ? [] : findings;
  const repeats = options.forAgent ? new Map<Finding, string>() : repeatsAmong(folded, options);
  const words = queryWords(options.query);
  const stretches = stretchesOf(lines, [...folded, ...steps]);
  return withGaps(lines, stretches, new Set(stretches.keys()), {
    describe,
    show(stretch) {
      const { from, to, findings } = stretch;
      const listed = [
        ...layOut(
          findings.filter((each) => !repeats.has(each)).map((each) => {
            const wanted = words.length === 0 ? [] : lines.slice(each.from, each.to + 1)
              .filter((line) => mentions(line, words));
            return remarkOn(each, wanted, options.forAgent);
          }),
        ),
        ...countRepeats(findings, repeats),
      ];
      const [holds, whole] = [describe([stretch]), lines.slice(from, to + 1)];
      const pays = gapPays(holds, charsIn(whole) - charsIn(listed));
      return pays ? [{ from, to, holds }, ...listed] : whole;
    },
  });
}

/** Joins records that only blank lines keep apart. */
export function stretchesOf(lines: readonly string[], records: (Finding | Step)[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const record of records.toSorted((a, b) => a.from - b.from)) {
    let last = stretches.at(-1);
    if (!last || lines.slice(last.to + 1, record.from).some((line) => line.trim() !== "")) {
      stretches.push(last = { from: record.from, to: record.to, findings: [], steps: [] });
    }
    last.to = record.to;
    if ("label" in record) last.steps.push(record);
    else last.findings.push(record);
  }
  return stretches;
}

function describe([{ findings, steps }]: Stretch[]): string {
  const facts = tally(steps.map(({ label }) => label)).slice(0, MAX_LABELS);
  const others = facts.reduce((rest, [, count]) => rest - count, steps.length);
  return [
    ...facts.map(([label, count]) => `${count} × ${label}`),
    ...(others > 0 ? [counted(others, "other step")] : []),
    ...(findings.length > 0 ? [`${counted(findings.length, "finding")}, in short below`] : []),
  ].join(", ");
}

/** `wanted` are the finding's lines that match the query. */
function remarkOn(finding: Finding, wanted: string[], forAgent?: boolean): Remark {
  const { file, place, message, details, advice } = finding;
  const brief = (details.length <= MAX_DETAILS ? details : [details[0], "…", details.at(-1)!])
    .filter((detail) => !message.includes(detail));
  const enclosing = isError(finding) ? advice.filter((line) => line.startsWith("In ")) : [];
  const said = forAgent
    ? [message, ...details, ...advice]
    : [message, ...brief, ...enclosing.slice(0, 1)].map(withShortQuotes);
  const matches = wanted.filter((line) => !line.includes(said[0])).map((line) => line.trim());
  return { file, place, text: [...new Set([...said, ...matches])].join(" | ") };
}

function withShortQuotes(text: string): string {
  if (text.length <= QUOTE_CHARS) return text;
  return text.replace(QUOTE, (quote) => {
    return quote[0] + clipped(quote.slice(1, -1), QUOTE_CHARS) + quote.at(-1);
  });
}

function countRepeats(findings: Finding[], repeats: ReadonlyMap<Finding, string>): string[] {
  const byRule = Map.groupBy(findings.filter((f) => repeats.has(f)), (f) => repeats.get(f));
  return [...byRule].map(([rule, group]) => {
    const files = [...Map.groupBy(group, ({ file }) => file)];
    const places = files.length > REPEATS.files ? [`in ${files.length} files`] : files.map(
      ([file, inFile]) =>
        group.length > REPEATS.lines
          ? `${inFile.length} in ${file}`
          : `${file}:${[...new Set(inFile.map(({ place }) => place.split(/\D/)[0]))].join(",")}`,
    );
    return note(`${group.length} more ${rule}: ${places.join("; ")}`);
  });
}
