import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { type Finding, readFindings } from "../diagnostics/findings.ts";
import { foldFindings, type Step } from "../diagnostics/view.ts";
import { mentions, queryWords } from "../signals.ts";
import { foldRepeats, terminal } from "../terminal.ts";
import { isBadNews, patternOf, quoted, stepIn } from "./steps.ts";

/** So many lines of one pattern are steps, although no known tool words them so. */
const MIN_ALIKE = 8;
/** A step has a word of its own, and is no row of a table or a tree. */
const WORDED = /^(?=.*\p{L}{2})[^|│├└]*$/u;
/** Where a tool explains a failure, as far as this many lines after it names it. */
const EXPLANATION_LINES = 12;

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  const findings = readFindings(lines);
  return foldRepeats(foldFindings(lines, findings, readSteps(lines, findings, options), options));
}

export const { tighten } = terminal;

/** The steps that can go: not the last line, a match for the query, or one that led to an error. */
function readSteps(
  lines: readonly string[],
  findings: Finding[],
  { query, forAgent }: CompressorOptions,
): Step[] {
  const words = queryWords(query);
  const reported = new Uint8Array(lines.length);
  for (const { from, to } of findings) reported.fill(1, from, to + 1);
  const labels = new Map<number, string>();
  const unknown: number[] = [];
  let lastTrouble = -Infinity;
  const end = lines.findLastIndex((line) => line.trim() !== "");
  lines.forEach((line, at) => {
    if (reported[at] || line.trim() === "") return;
    const label = stepIn(line);
    if (!label && isBadNews(line)) {
      lastTrouble = at;
      if (/\b(?:error|failed|fatal)\b/i.test(line)) labels.delete(at - 1);
    } else if (at === end || mentions(line, words)) return;
    else if (label) labels.set(at, label);
    else if (!forAgent && at - lastTrouble > EXPLANATION_LINES) unknown.push(at);
  });
  for (const [pattern, alike] of Map.groupBy(unknown, (at) => patternOf(lines[at]))) {
    if (alike.length < MIN_ALIKE || !WORDED.test(pattern)) continue;
    for (const at of alike.slice(1, -1)) labels.set(at, quoted(pattern));
  }
  return [...labels].map(([at, label]) => ({ from: at, to: at, label }));
}
