import type { Compressor } from "./compressor.ts";
import { END_LINES, endsOf, indentOf, windowsOf } from "./lines.ts";
import { log } from "./log.ts";
import { logKind } from "./log/detect.ts";
import { anyOf } from "./signals.ts";
import { terminal } from "./terminal.ts";

/**
 * All that a logger's output needs. Logs are the commonest long output and are detected last, and
 * loading and trying every other shape would add a third to a short command.
 */
export const LOGGED: readonly Compressor[] = [log, terminal];

/** A time alone in brackets is not here, nor a level in brackets, as build tools print those. */
const TIME = anyOf(
  // ISO 8601 and its kin, Android, syslog, glog.
  /\[?(?:(?:\d{2,4}[-/.])?\d\d[-/.]\d{2,4}[T ]|(?:[A-Z][a-z]{2} +){1,2}\d\d? |[IWEF]\d{4} )\d\d:\d\d/,
  // The year last, and before it a web server's client and user.
  /(?:\S{1,80} - \S{1,80} )?\[?\d\d?[-/ ](?:\d\d?|[A-Z][a-z]{2})[-/ ]\d{4}[ :]\d\d?:\d\d/,
  // Logback, the kernel.
  /\d\d:\d\d:\d\d[.,]\d{3} |\[ *\d+\.\d{6}\] /,
);
/** The service, pod or level that may stand before the time. A commit's hash is none. */
const TAG = /(?![\da-f]{7,} )(?:[\w.:-]{1,60},?|\[[\w./-]{1,120}\]) +(?:\| )?/;
/** A time in any other spelling of digits, unless a search put a line's number before it. */
const DIGITS = /(?!\d+[:-]\d\d:\d\d:)\[?\d[\d:.,/ -]{6,40}\]? /;
/** A level is enough, first on its line or after such digits. */
const LEVEL = /(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[ :](?!\S+::)|(?:time|ts|level)=/;
const STAMP = new RegExp(
  `^(?:${TAG.source})?(?:${TIME.source})|^(?:${DIGITS.source})?(?:${LEVEL.source})`,
);
/** A stamp ends within this many characters. On a huge line, the pattern would overflow. */
const STAMP_CHARS = 300;
/** With more lines of stack traces than this share, the traces may be the point. */
const MAX_TRACE_SHARE = 0.1;

/** Whether the lines are a log, and can be nothing else. */
export function isLogged(lines: readonly string[]): boolean {
  return areStamped(lines) && logKind(lines) !== undefined;
}

/** Whether the lines all start as a logger starts them, but for a few stack traces among them. */
function areStamped(lines: readonly string[]): boolean {
  if (![lines[0], lines.at(-1)].every(hasStamp)) return false;
  const ends = endsOf(lines, END_LINES);
  return (ends === lines ? [lines] : [ends, windowsOf(lines)]).every((sample) => {
    let spare = sample.length * MAX_TRACE_SHARE;
    // A trace is indented, except for a line above or below it.
    const isTraced = (at: number) => [at - 1, at, at + 1].some((n) => indentOf(sample[n] ?? ""));
    return sample.every((line, at) => hasStamp(line) || (isTraced(at) && --spare >= 0));
  });
}

function hasStamp(line = ""): boolean {
  return STAMP.test(line.slice(0, STAMP_CHARS));
}
