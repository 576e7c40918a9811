import { runsOf } from "../gaps.ts";
import { factorPrefixes } from "../prefixes.ts";
import { indexesOf } from "../records/entry.ts";
import { foldRepeats } from "../terminal.ts";
import { kindOf, MAX_LINE_CHARS } from "./lines.ts";

/** A title between two rules, as runners head their sections. */
const TITLED_RULE = /^([=_⎯─-])\1{3,}( .* |\[\d+\/\d+\])\1+$/;
/** Shorter rules may be a test's data. */
const RULE = /^(\[INFO\] )?([=⎯─-]|_ )\2{29,}_?$/;

/** A test run with short rules, no padding in results, and shared prefixes written once. */
export function tightRun(lines: readonly string[]): string[] {
  const results = new Set(
    indexesOf(lines.map(kindOf), (kind) => kind === "pass" || kind === "suite"),
  );
  // Repeats are folded first, so that a prefix counts the lines that are shown.
  return runsOf(lines, results).flatMap(({ kept: areResults, records }) =>
    areResults
      ? factorPrefixes(foldRepeats(records.map(unpadded)))
      : foldRepeats(records.map((line) => line.length > MAX_LINE_CHARS ? line : shortRule(line)))
  );
}

function unpadded(line: string): string {
  return line.replace(/(?<=\S)(?: {2,}\t?|\t)/g, " ").replace(/ \.{4,}/, " ...");
}

/** Other lines keep their spacing, which may be the very difference that a test found. */
function shortRule(line: string): string {
  return line.replace(TITLED_RULE, "$1$1$1$2$1$1$1").replace(RULE, "$1$2$2$2")
    .replace(/(?<=\S) {2,}(?=\[ *\d+%\]$)/, " ");
}
