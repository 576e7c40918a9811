import type { Gap, Part } from "./compressor.ts";

/** The lines that a record takes up, as indexes in `Input.lines`. Both ends are included. */
export interface Span {
  from: number;
  to: number;
}

/** Neighbouring records that are all kept, or all left out. */
export interface Run<R> {
  kept: boolean;
  /** Index of the first of them among all the records. */
  start: number;
  records: R[];
}

/** How `withGaps` words a shape's records. */
export interface Wording<R> {
  /** What a run of left-out records holds, as facts. */
  describe(records: R[]): string;
  /** The view of a kept record. By default its lines, verbatim. */
  show?(record: R): Part | Part[];
}

/** A gap's brackets and line numbers take about 8 tokens, as 24 characters of output do. */
const GAP_FRAME_CHARS = 24;

/** Renders a view. `firstLine` is the number, in the original, of the input's first line. */
export function writeView(parts: Part[], firstLine: number): string {
  return parts.map((part) => typeof part === "string" ? part : writeGap(part, firstLine))
    .join("\n");
}

function writeGap({ from, to, holds }: Gap, firstLine: number): string {
  const [first, last] = [from + firstLine, to + firstLine];
  return note(`${from === to ? `line ${first}` : `lines ${first}-${last}`}: ${holds}`);
}

/** Our own words inside a view, for omissions that are not whole lines. */
export function note(facts: string): string {
  return `[${facts}]`;
}

/** `3 records`, `1 record`. Thousands get no comma, which would cost a token. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Whether a gap that says `holds` is cheaper than the `chars` characters that it replaces. */
export function gapPays(holds: string, chars: number): boolean {
  return holds.length + GAP_FRAME_CHARS < chars;
}

/** Splits records into alternating runs, by whether `kept` has their index. */
export function runsOf<R>(records: readonly R[], kept: ReadonlySet<number>): Run<R>[] {
  const runs: Run<R>[] = [];
  records.forEach((record, index) => {
    const last = runs.at(-1);
    if (last?.kept === kept.has(index)) last.records.push(record);
    else runs.push({ kept: kept.has(index), start: index, records: [record] });
  });
  return runs;
}

/**
 * The view of `lines` in which each run of records outside `kept` is one gap, where that pays.
 * Records come in order and do not overlap. Lines in no record, such as a header, always stay,
 * except blank ones inside a gap.
 */
export function withGaps<R extends Span>(
  lines: readonly string[],
  records: readonly R[],
  kept: ReadonlySet<number>,
  { describe, show }: Wording<R>,
): Part[] {
  const parts: Part[] = [];
  let next = 0;
  const copyUpTo = (end: number) => {
    while (next < end) parts.push(lines[next++]);
  };
  const keep = (record: R) => {
    copyUpTo(show ? record.from : record.to + 1);
    if (show) { for (const part of [show(record)].flat()) parts.push(part); }
    next = record.to + 1;
  };
  const leaveOut = (run: R[]) => {
    const gap = { from: run[0].from, to: run[run.length - 1].to, holds: describe(run) };
    let chars = 0;
    for (let line = gap.from; line <= gap.to; line++) chars += lines[line].length + 1;
    if (!gapPays(gap.holds, chars)) return run.forEach(keep);
    copyUpTo(gap.from);
    parts.push(gap);
    next = gap.to + 1;
  };
  for (const run of runsOf(records, kept)) {
    if (run.kept) run.records.forEach(keep);
    else unbroken(lines, run.records).forEach(leaveOut);
  }
  copyUpTo(lines.length);
  return parts;
}

/** Splits records wherever text that belongs to none stands between two of them. */
function unbroken<R extends Span>(lines: readonly string[], records: R[]): R[][] {
  const runs: R[][] = [];
  records.forEach((record, index) => {
    let line = index === 0 ? -1 : records[index - 1].to + 1;
    while (line >= 0 && line < record.from && lines[line].trim() === "") line++;
    if (line === record.from) runs[runs.length - 1].push(record);
    else runs.push([record]);
  });
  return runs;
}
