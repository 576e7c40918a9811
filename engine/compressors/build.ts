import { isBadNews, patternOf, quoted, stepIn } from "./build/steps.ts";
import type { Compressor, CompressorOptions } from "./compressor.ts";
import { type Finding, readFindings } from "./diagnostics/findings.ts";
import { foldFindings, type Step } from "./diagnostics/view.ts";
import { inked, windowsOf } from "./lines.ts";
import { mentions, queryWords } from "./signals.ts";
import { foldRepeats, terminal } from "./terminal.ts";

/** A build has this many steps, and with its findings they make up this share of its lines. */
const MIN_STEPS = { count: 5, share: 0.3 };
/** So many lines of one pattern are steps, although no known tool words them so. */
const MIN_ALIKE = 8;
/** A step has a word of its own, and is no row of a table or a tree. */
const WORDED = /^(?=.*\p{L}{2})[^|│├└]*$/u;
/** Where a tool explains a failure, as far as this many lines after it names it. */
const EXPLANATION_LINES = 12;

/** The output of a build or an install: routine steps are counted, and all else stays. */
export const build: Compressor = {
  name: "build",
  safety: "S4",
  detects({ lines }) {
    const sample = windowsOf(lines);
    const steps = sample.filter(stepIn).length;
    if (steps < MIN_STEPS.count) return false;
    const needed = inked(sample) * MIN_STEPS.share;
    return steps >= needed || steps + inked(sample, readFindings(sample)) >= needed;
  },
  compress({ lines }, options) {
    const findings = readFindings(lines);
    return foldRepeats(foldFindings(lines, findings, readSteps(lines, findings, options), options));
  },
  tighten: terminal.tighten,
};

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
