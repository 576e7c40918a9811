import type { Span } from "../gaps.ts";
import { isStamped } from "../log/detect.ts";
import { anyOf } from "../signals.ts";

/** Lines that one command may have printed. */
export interface Piece extends Span {
  /** Set if its lines are all of one form, rather than whatever lies between such pieces. */
  form?: string;
}

/** A shell's or npm's echo of a command, or a title that `echo` put between two commands. */
const DIVIDER =
  /^(?:\$ [\w./]|> [@\w/.-]{1,80}@\d\S* \S+$|(?:={3}|-{3})(?: [^=]{1,80} (?:={3}|-{3}))?$|==> .{1,300} <==$)/;
const DIFF_LINE =
  /^(?:[-+ \\]|$|@@|diff --|index |(?:new|deleted|old) (?:file )?mode|(?:dis)?similarity |(?:rename|copy) (?:from|to) |Binary files )/;
const HIT = /^[\w./@-]{1,200}[./][\w-]{1,40}(?::\d+:(?!\d+:? | (?:error|warning|note)\b)|-\d+-)/;
const ENTRY = /^[-dl][-rwxsStT]{9}[ .@+]/;
const PATH = /^[\w@-]{0,80}[./][\w./@-]{1,300}(?<!\.)$/;
const EARLY_STAMP = /^(?:level=|\S[^:]{0,40}\d\d:\d\d)/;
/** Forms that a single line shows. */
const FORMS: { form: string; test(line: string): boolean }[] = [
  { form: "record", test: (line) => line.startsWith('{"') && line.endsWith("}") },
  { form: "hit", test: (line) => HIT.test(line) },
  { form: "entry", test: (line) => ENTRY.test(line) },
  { form: "path", test: (line) => PATH.test(line) },
  { form: "log", test: (line) => EARLY_STAMP.test(line) && isStamped(line) },
];
/** What may stand within a run of a form: blank lines, indented ones, and grep's `--`. */
const CONTINUATION = /^(?:\s|$|--$)/;
const OPENING = /^(?:diff --git |```|[[{]$)/;
/** Only such a line can start a piece. Most cannot, and this one test tells. */
const MAY_START = anyOf(DIVIDER, OPENING, /^[[{]["{]/, HIT, ENTRY, PATH, EARLY_STAMP);
/** A shorter run of one form is too small to be worth a view of its own. */
const MIN_RUN_LINES = 10;
/** JSON on one line is worth a view from this length. */
const MIN_JSON_CHARS = 1000;
/** A run goes on past this many other lines: a stack trace in a log, a heading in a listing. */
const MAX_STRAY_LINES = 4;

/** Cuts lines into pieces, which cover them all. Dividers and fenced blocks are pieces too. */
export function piecesOf(lines: readonly string[]): Piece[] {
  const pieces: Piece[] = [];
  for (let at = 0; at < lines.length; at++) {
    const { to, form } = MAY_START.test(lines[at]) ? runAt(lines, at) : { to: at, form: undefined };
    const last = pieces.at(-1);
    if (form === undefined && last && last.form === undefined) last.to = to;
    else pieces.push({ from: at, to, form });
    at = to;
  }
  return pieces;
}

/** How many lines have no form and continue nothing, as prose and other commands' output do. */
export function formlessLines(lines: readonly string[]): number {
  return lines.filter((line) => !CONTINUATION.test(line) && !FORMS.some(({ test }) => test(line)))
    .length;
}

function runAt(lines: readonly string[], from: number): Omit<Piece, "from"> {
  const line = lines[from];
  const before = (ends: (line: string) => boolean) => {
    let to = from;
    while (to + 1 < lines.length && !ends(lines[to + 1])) to++;
    return to;
  };
  const through = (to: number) => Math.min(to + 1, lines.length - 1);
  if (line.startsWith("```")) {
    return { to: through(before((l) => l.startsWith("```"))), form: "fence" };
  }
  // Git draws a rule between a commit's message and its counts of changed lines.
  if (line === "---" && lines[from + 1]?.includes(" | ")) return { to: from };
  if (DIVIDER.test(line)) return { to: from, form: "divider" };
  if (line.startsWith("diff --git ")) {
    return { to: before((l) => !DIFF_LINE.test(l)), form: "diff" };
  }
  if ((line === "{" || line === "[") && /^\s+["{[]/.test(lines[from + 1] ?? "")) {
    const to = before((next) => !/^\s/.test(next));
    const closed = /^[\]}]$/.test(lines[to + 1] ?? "");
    return closed && to - from >= MIN_RUN_LINES ? { to: to + 1, form: "json" } : { to };
  }
  const run = runOfForm(lines, from);
  const isJson = line.length >= MIN_JSON_CHARS && /^[[{]["{]/.test(line) && /[\]}]$/.test(line);
  return !run.form && isJson ? { to: from, form: "json" } : run;
}

function runOfForm(lines: readonly string[], from: number): Omit<Piece, "from"> {
  const found = FORMS.find(({ test }) => test(lines[from]));
  if (!found) return { to: from };
  const { form, test } = found;
  let to = from, count = 1, strays = 0;
  for (
    let at = from + 1;
    at < lines.length && !DIVIDER.test(lines[at]) && !OPENING.test(lines[at]);
    at++
  ) {
    if (test(lines[at])) {
      to = at;
      count++;
      strays = 0;
    } else if (!CONTINUATION.test(lines[at]) && ++strays > MAX_STRAY_LINES) break;
  }
  if (count >= MIN_RUN_LINES) return { to, form };
  // The lines of a short run are not looked at again, unless one may be a document of its own.
  return { to: form === "record" ? from : to };
}
