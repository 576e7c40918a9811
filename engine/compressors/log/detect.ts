import { STARTS_WITH_MOMENT } from "../signals.ts";
import { fitTemplates } from "./templates.ts";

const TIME = String.raw`\d\d:\d\d:\d\d|\d{4}-\d\d-\d\d[T ]\d\d:\d\d`;
const LEVEL = "TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL";
/** .NET ends an entry's first line with its logger, and puts the words on the next. */
const DOTNET = /^(?:trce|dbug|info|warn|fail|crit): \S+\[\d+\]$/;
/** A time or a level near the start of a line, with no sign of code or of a table before it. */
const STAMP = new RegExp(
  String.raw`^(?:(?:time|ts|t|level|lvl)=|\[ *\d+\.\d+\] |${DOTNET.source}|` +
    String.raw`(?:- |[A-Z]+ )?\d{10}(?:\d{3}|\.\d+)?:? |` +
    String.raw`\[?(?:${LEVEL.toLowerCase()})[\] ]|(?:[\w.|-]{1,40} +\| )?(?![\s#*>+/-])` +
    String.raw`[^"'(={|,;]{0,80}?(?:${TIME}|\b(?:${LEVEL})\b(?! ?[=,;(])))`,
);
/** Search hits, numbered lines, long listings, and the frames of a diff or a code block. */
const OTHER_SHAPE = new RegExp(
  String.raw`^(?:[\w./@-]{1,200}\.[A-Za-z]\w{0,7}(?::|-\d+-)|[\w.@-]{0,80}/[\w./@-]{1,200}:|` +
    String.raw`(?!${STARTS_WITH_MOMENT.source})\d+[:-]|\s*\d+[\t→]|[-dl][-rwxsStT]{9})`,
);
const DIFF_OR_FENCE = /^(?:@@ -\d|diff --git |```)/m;
/** Without stamps, a line must read as a message: no code, markup, columns or full sentence. */
const NOT_A_MESSAGE = new RegExp(
  String.raw`^[^\w[]|[;{},:\\).]$| :?= |\t|\S {2,}\S+ {2,}|\||^\d+[.)] |^\w+: |^[\w.]+\(|` +
    String.raw`^(?:import|export|from|use|using|require|include|def|func|INSERT|ADD|COPY|RUN)\b`,
);

/** Fewer lines have nothing to repeat. */
const MIN_LINES = 10;
/** Lines sampled at each of several places, together because entries may span lines. */
const WINDOW = { lines: 32, count: 8, chars: 300 };
/** The share of unindented lines with a stamp. Stack traces bring some that have none. */
const MIN_STAMPED = 0.4;
/** An unstamped log is nearly all messages, each template of which has this many lines. */
const UNSTAMPED = { messages: 0.9, linesPerTemplate: 8 };

/** Whether a line starts an entry of a stamped log. */
export function isStamped(line: string): boolean {
  return STAMP.test(line);
}

/** Whether lines are a log, and whether its entries start with a time or a level. */
export function logKind(lines: readonly string[]): "stamped" | "plain" | undefined {
  const sample = sampleOf(lines);
  const heads = sample.filter((line) => !/^\s/.test(line));
  const share = (test: (line: string) => boolean) => heads.filter(test).length / heads.length;
  if (sample.length < MIN_LINES || DIFF_OR_FENCE.test(sample.join("\n"))) return undefined;
  if (sample.filter((line) => OTHER_SHAPE.test(line)).length > sample.length / 2) return undefined;
  if (share(isEntry) >= MIN_STAMPED) return "stamped";
  if (heads.length < sample.length / 2 || share(isMessage) < UNSTAMPED.messages) return undefined;
  const templates = new Set(fitTemplates(heads).map(({ template }) => template));
  return templates.size * UNSTAMPED.linesPerTemplate <= heads.length ? "plain" : undefined;
}

function isEntry(line: string): boolean {
  return hasWords(line) ? isStamped(line) : DOTNET.test(line);
}

function isMessage(line: string): boolean {
  return /\d/.test(line) && /(?:^| )\p{L}{2,}:? /u.test(line) && hasWords(line) &&
    !NOT_A_MESSAGE.test(line.replace(/\(\d[\w. ]*\)$/, ""));
}

function hasWords(line: string): boolean {
  return line.split(" ", 3).length === 3;
}

function sampleOf(lines: readonly string[]): string[] {
  const step = Math.max(WINDOW.lines, Math.ceil(lines.length / WINDOW.count));
  const sample: string[] = [];
  for (let start = 0; start < lines.length; start += step) {
    sample.push(...lines.slice(start, start + WINDOW.lines));
  }
  return sample.map((line) => line.slice(0, WINDOW.chars).trimEnd()).filter(Boolean);
}
