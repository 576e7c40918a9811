import type { CompressorOptions } from "../compressor.ts";
import { windowsOf } from "../lines.ts";
import type { Omission } from "../omissions.ts";
import { troubleIn } from "../signals.ts";
import type { Kind } from "./lines.ts";

/** An agent that ran so few tests chose them, and wants to see each one pass. */
const FEW_PASSES = 10;
/** TAP's notes on a passing test are a few lines of timing. */
const MAX_NOTE_LINES = 6;
/** A line of dots, one for each passing test, perhaps with a file's name and the progress. */
const DOTS = /^(?:\S+\.py )?(\.+) +(?:\[ *\d+%\]|\d+ \/ \d+ \( *\d+%\))$/;
/** Where a failure's report begins. Ticks and `ok` below may be the values that it compares. */
const REPORT =
  /^(?:=+ (?:FAILURES|ERRORS) =+|\s+● .*|\s+\d+ failing|---- .* stdout ----|Failures:)$/;

/** Passing tests, with the headings, notes and announcements that belong to them alone. */
export function foldPasses(
  lines: readonly string[],
  kinds: readonly Kind[],
  { forAgent }: CompressorOptions,
): Omission[] {
  if (
    forAgent && kinds.filter((kind) => kind === "pass" || kind === "suite").length <= FEW_PASSES
  ) {
    return [];
  }
  const omissions: Omission[] = [];
  const gone = new Uint8Array(lines.length);
  const omit = (omission: Omission) => {
    omissions.push(omission);
    gone.fill(1, omission.from, omission.to + 1);
  };
  let inReport = false;
  lines.forEach((line, from) => {
    const kind = kinds[from];
    if (kind === "other" && REPORT.test(line)) inReport = true;
    else if (kind === "summary" || kind === "suite" || /^ ?FAIL |^PASSED /.test(line)) {
      inReport = false;
    }
    if (inReport) return;
    const dots = kind === "other" ? DOTS.exec(line)?.[1] : undefined;
    if (dots) omit({ from, to: from, what: "passed", count: dots.length });
    if (kind === "suite") omit({ from, to: from, what: "passing suites" });
    if (kind !== "pass") return;
    const to = endOfNotes(lines, from);
    omit({ from, to, what: closesSuite(lines, kinds, from) ? "passing suites" : "passed" });
  });
  if (!forAgent) logsOfPasses(lines, kinds).forEach(omit);
  return omissions.concat(idleHeadings(lines, kinds, gone));
}

/** Headings and announcements stay only for the sake of what follows, so this reads backwards. */
function idleHeadings(lines: readonly string[], kinds: readonly Kind[], gone: Uint8Array) {
  const omissions: Omission[] = [];
  let next = lines.length;
  let keptDepth = -1;
  let groupHasVerdict = false;
  const isIdle = (at: number, depth: number) => {
    if (kinds[at] === "start") return gone[next] || (kinds[next] ?? "other") !== "other";
    if (kinds[at] === "group") return gone[next] && !groupHasVerdict;
    return kinds[at] === "other" && next === at + 1 && gone[next] && depth > 0 &&
      keptDepth <= depth && depthOf(lines[next]) === depth + 2 && !troubleIn(lines[at]);
  };
  for (let from = lines.length - 1; from >= 0; from--) {
    const depth = depthOf(lines[from]);
    if (depth < 0) continue;
    if (!gone[from] && isIdle(from, depth)) {
      omissions.push({ from, to: from, what: "" });
      gone[from] = 1;
    }
    if (!gone[from]) keptDepth = depth;
    groupHasVerdict = kinds[from] === "verdict" || (groupHasVerdict && kinds[from] !== "group");
    next = from;
  }
  return omissions;
}

/** Most runners print a suite's result below its tests, less indented. Go prints it above. */
function closesSuite(lines: readonly string[], kinds: readonly Kind[], at: number): boolean {
  return (kinds[at - 1] === "pass" || kinds[at - 1] === "start") &&
    depthOf(lines[at - 1]) > depthOf(lines[at]) &&
    /^\s*(?:ok |✔ )| \.\.\. ok/.test(lines[at]);
}

/** Indentation, or -1 for a blank line. */
function depthOf(line: string): number {
  return line.search(/\S/);
}

function endOfNotes(lines: readonly string[], result: number): number {
  if (lines[result + 1]?.trim() !== "---") return result;
  return result + 1 +
    lines.slice(result + 1, result + 1 + MAX_NOTE_LINES).findIndex((line) => line.trim() === "...");
}

/** What Go's tests logged on their way to passing, unless it tells of trouble. */
function logsOfPasses(lines: readonly string[], kinds: readonly Kind[]): Omission[] {
  const outcomes = new Map<string, boolean>();
  lines.forEach((line, index) => {
    const match = kinds[index] === "other" ? null : /--- (PASS|FAIL|SKIP): (\S+)/.exec(line);
    if (match) outcomes.set(match[2], match[1] === "PASS" && outcomes.get(match[2]) !== false);
  });
  const omissions: Omission[] = [];
  let passes: boolean | undefined;
  lines.forEach((line, from) => {
    if (kinds[from] !== "other") passes = outcomes.get(/^=== \w+ +(\S+)/.exec(line)?.[1] ?? "");
    else if (passes && /^ +\w+\.go:\d+: /.test(line) && !troubleIn(line)) {
      omissions.push({ from, to: from, what: "lines that they logged" });
    }
  });
  return omissions;
}

/** RSpec's outline marks only the examples that did not pass. Those stay, under their headings. */
export function foldOutline(lines: readonly string[]): Omission[] {
  if (!windowsOf(lines).some((line) => /^\d+ examples?, \d+ failure/.test(line))) return [];
  const end = lines.findIndex((line) => /^(?:Failures:|Pending:|Finished in )/.test(line));
  const omissions: Omission[] = [];
  let keptDepth = 0;
  for (let from = end - 1; from >= 0; from--) {
    const depth = depthOf(lines[from]);
    if (depth < 0) continue;
    if (depth === 0 || depth < keptDepth || /\((?:FAILED|PENDING)|warn/i.test(lines[from])) {
      keptDepth = depth;
    } else omissions.push({ from, to: from, what: "unmarked lines of the outline" });
  }
  return omissions;
}
