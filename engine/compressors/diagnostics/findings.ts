import type { Span } from "../gaps.ts";
import { type Head, MAX_LINE_CHARS, readHead } from "./heads.ts";

/** One thing that a compiler or a linter reports. Its span includes its code frames. */
export interface Finding extends Span {
  file: string;
  place: string;
  message: string;
  /** Lines that complete the message, and the label under the faulty code. */
  details: string[];
  /** Notes, hints, the labels of other code, and what encloses or includes the place. */
  advice: string[];
}

/** What a compiler prints before a finding: the function, the chain of includes, the module. */
const CONTEXT =
  /^\S{1,300}: ((?:In (?:\w+ ){0,2}(?:function|constructor|destructor)|At top level|At global scope).*):$|^((?:In file included| {10,20}) from \S+)[:,]$|^\*{5,20} Module \S+$/;
/** Source or markers behind a gutter, and the edges of a frame. */
const GUTTER =
  /^[ \d>+]{1,24}[|│·]|^(?: {1,12}| {0,4}\.{3} +)[:|](?: |$)|^ {0,8}\d+ [-+~](?: |$)|^ {0,12}(?:[`╰][-─]+|\.{3,9}|(?:-->|:::) \S+|[,╭├][-─]\[.*\])$/;
const NUMBERED = /^[ >+]{0,12}[\d+]/;
const UNDERLINE = /^(?:\[\w+\])?[ \t]*[~^][~^ -]*$/;
/** Markers, then what they say of the code above them. */
const LABEL = /^[ \t|│·:_/]*([-^~─┬╰`])[-^~─┬ ]* ([^-^~|│ ].*)/;
const ADVICE = /^ {0,12}(?:= )?(?:help|note|hint|info|docs)\b[^:]{0,20}: |^ {2}[iℹ] /;
const NOTE = /^note: /;
/** `3 Warning(s)` and `Finished in 2s` are indented like details, but speak of the whole run. */
const TOTAL = /^\s+(?:\d+ \p{L}|(?:Finished|Compiling|Checking|Building) )/u;
const SUGGESTION = /^Did you mean: ?$/;

/** The findings among lines, in order. Whatever is not plainly part of one belongs to none. */
export function readFindings(lines: readonly string[]): Finding[] {
  const findings: Finding[] = [];
  let table: string | undefined;
  let context: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const before = CONTEXT.exec(lines[at]);
    if (before) {
      context.push(before[1] ?? before[2]?.trim() ?? "");
      continue;
    }
    const head = readHead(lines, at, table);
    table = head?.body === "row" ? head.file : undefined;
    if (head) {
      const { file, place, message } = head;
      const from = at - context.length, to = at + head.length - 1;
      const advice = context.filter(Boolean);
      const finding: Finding = { from, to, file, place, message, details: [], advice };
      if (head.body !== "row") readBody(lines, finding, head);
      at = finding.to;
      if (message === "") labelsOf(finding).forEach((each) => findings.push(each));
      else add(findings, finding);
    }
    if (context.length > 0) context = [];
  }
  return findings;
}

/** With no message in the head, each label under the code is a finding. The first has the frame. */
function labelsOf(frame: Finding): Finding[] {
  return frame.details.map((message, index) =>
    index === 0
      ? { ...frame, message, details: [] }
      : { ...frame, from: frame.to, message, details: [], advice: [] }
  );
}

/** A note with a frame, or about the same place, explains the finding before it. */
function add(findings: Finding[], finding: Finding): void {
  const last = findings.at(-1);
  const { from, to, file, place, message, details } = finding;
  const samePlace = last?.file === file && last.place === place;
  if (last?.to === from - 1 && NOTE.test(message) && (samePlace || to > from)) {
    last.advice.push([samePlace ? message : `${file}:${place}: ${message}`, ...details].join(" "));
    last.to = to;
  } else findings.push(finding);
}

/** Extends a finding over its frames, details and advice. */
function readBody(lines: readonly string[], finding: Finding, { body, message }: Head): void {
  let advising = false;
  for (let at = finding.to + 1; at < lines.length; at++) {
    const line = lines[at];
    const next = lines[at + 1] ?? "";
    const text = line.trim();
    if (text === "") continue;
    if (line.length > MAX_LINE_CHARS || next.length > MAX_LINE_CHARS) return;
    const attached = at === finding.to + 1 || (body === "boxed" && line.startsWith(" "));
    if (GUTTER.test(line) && (attached || NUMBERED.test(line) && !/^\d+ [-+~]/.test(line))) {
      if (!NUMBERED.test(line)) readLabel(line, finding, advising);
    } else if (UNDERLINE.test(line)) {
      if (!attached) return;
    } else if (message === "") {
      const label = /^\s*\^[-^]* (\S.*)/.exec(line)?.[1];
      if (label) finding.details.push(label);
      else if (SUGGESTION.test(line) && next !== "") finding.advice.push(`${text} ${lines[++at]}`);
      else if (at > finding.from + 1) return;
    } else if (body === "boxed" && attached && finding.details.length === 0) {
      finding.details.push(text);
    } else if (ADVICE.test(line) && (attached || line.startsWith(" "))) {
      advising = true;
      const pointer = /^ +--> (\S+)$/.exec(next)?.[1];
      finding.advice.push(text.replace(/^= /, "") + (pointer ? ` (${pointer})` : ""));
    } else if (readHead(lines, at) || CONTEXT.test(line)) return;
    else if (UNDERLINE.test(next) && (attached || NUMBERED.test(line))) at++;
    else if (attached && /^(?: {2}|\t)/.test(line) && !TOTAL.test(line)) {
      (advising ? finding.advice : finding.details).push(text);
    } else return;
    finding.to = at;
  }
}

function readLabel(line: string, { details, advice }: Finding, advising: boolean): void {
  const { 1: markers = "", 2: label } = LABEL.exec(line) ??
    /^ +\|[ |]+()(\p{L}\S* .*)/u.exec(line) ?? [];
  // A proposed change is code, although its sign looks like a marker.
  if (!label || /^ *│ [-+] /.test(line)) return;
  const primary = /\^/.test(line.slice(0, -label.length)) || /[╰`]/.test(markers);
  (primary && !advising && !ADVICE.test(label) ? details : advice).push(label);
}
