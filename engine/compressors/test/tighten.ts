import { note } from "../gaps.ts";
import { foldRepeats } from "../terminal.ts";
import { kindOf, MAX_LINE_CHARS } from "./lines.ts";

/** A title between two rules, as runners head their sections. */
const TITLED_RULE = /^([=_⎯─-])\1{3,}( .* |\[\d+\/\d+\])\1+$/;
/** Shorter rules may be a test's data. */
const RULE = /^(\[INFO\] )?([=⎯─-]|_ )\2{29,}_?$/;
/** Where a test's name divides into file, class, suite and case. */
const DIVIDER = /::| [>›] |\//g;
/** The note that states a prefix costs about this many characters. */
const NOTE_CHARS = 60;

/** A test run with short rules, no padding in results, and shared prefixes written once. */
export function tighten(lines: readonly string[]): string[] {
  const tight: string[] = [];
  let results: string[] = [];
  const flush = () => {
    for (const line of factored(results)) tight.push(line);
    results = [];
  };
  for (const line of lines) {
    const kind = kindOf(line);
    if (kind === "pass" || kind === "suite") results.push(unpadded(line));
    else {
      flush();
      tight.push(line.length > MAX_LINE_CHARS ? line : shortRule(line));
    }
  }
  flush();
  return foldRepeats(tight);
}

function unpadded(line: string): string {
  return line.replace(/(?<=\S)(?: {2,}\t?|\t)/g, " ").replace(/ \.{4,}/, " ...");
}

/** Other lines keep their spacing, which may be the very difference that a test found. */
function shortRule(line: string): string {
  return line.replace(TITLED_RULE, "$1$1$1$2$1$1$1").replace(RULE, "$1$2$2$2")
    .replace(/(?<=\S) {2,}(?=\[ *\d+%\]$)/, " ");
}

/** Each run of lines under the prefix that saves most. */
function factored(lines: string[]): string[] {
  const out: string[] = [];
  for (let start = 0; start < lines.length;) {
    let best = { prefix: "", end: start + 1, saved: NOTE_CHARS };
    for (const { index, 0: divider } of lines[start].matchAll(DIVIDER)) {
      const prefix = lines[start].slice(0, index + divider.length);
      let end = start + 1;
      while (lines[end]?.startsWith(prefix)) end++;
      const saved = (end - start - 1) * prefix.length;
      if (saved > best.saved) best = { prefix, end, saved };
    }
    const { prefix, end } = best;
    if (prefix) out.push(note(`the next ${end - start} lines each start with "${prefix}"`));
    while (start < end) out.push(lines[start++].slice(prefix.length));
  }
  return out;
}
