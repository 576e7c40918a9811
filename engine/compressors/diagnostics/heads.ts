/** How a finding opens: where it is and what it says. */
export interface Head {
  file: string;
  /** Line and column, as written. Empty for a finding about a whole file. */
  place: string;
  /** Severity, rule and message, as written. */
  message: string;
  /** How many lines the head takes up. */
  length: number;
  /** `row`: nothing follows it. `boxed`: all that is indented belongs to it, past blank lines. */
  body?: "row" | "boxed";
}

const PATH = String.raw`(?:file://|[A-Za-z]:)?[^\s:()"'\x60=,]{1,300}`;
const SPACED_PATH = String.raw`(?:[A-Za-z]:\\|\.{0,2}/)[^:()"'\x60=,]{1,300}`;
const PLACE = String.raw`:\[(\d+,\d+)\]|\((\d+(?:,\d+){0,3})\)|:(\d+(?::\d+){0,3}(?:-\d+)?)`;
/** `a.c:3:1: …`, `a.ts(3,1): …`, `a.ts:3:1 - …`, `[ERROR] A.java:[3,1] …`. */
const INLINE = new RegExp(
  String.raw`^ {0,4}(\[[A-Za-z]{4,7}\] |[ew]: )?(${PATH}|${SPACED_PATH})(?:${PLACE})` +
    String.raw`(: | ?- | : | )(\S.*)`,
);
const FILE_NAME = /\.[A-Za-z]\w{0,9}$|\/[\w-]*[A-Za-z]$|^[A-Z]\w+file$/;
/** A severity or a rule's code, which tells a finding from a search hit. */
const VERDICT =
  /^(?:(?:fatal |syntax )?error|warning|note|info|hint|style|remark)\b[^:]{0,40}:|^(?:error |warning )?\[?[A-Z]{1,5}\d{3,5}\b|^[CEFRW]: /i;
const BANNER = /^(\S{1,300}?)(?::(\d+:\d+))? ([\w/ ]{1,100}?) +━{3,}$/;
/** The line under a title that says where: `--> a.rs:3:1`, `╭─[a.js:3:1]`. */
const POINTER = /^ {0,12}(?:--> |[,╭]-?─?\[ ?|┌─ )(.{1,300}?):(\d+:\d+) ?\]?$/;
const ROW = /^ {1,8}(\d+:\d+) +((?:error|warning|info|[✖⚠×‼]) .*)/;
const HEADING = new RegExp(`^(?:${PATH}|${SPACED_PATH})$`);
const SCRIPT_LINE = /^In (.{1,300}) line (\d+):$/;
/** A longer line is minified code or data. */
export const MAX_LINE_CHARS = 4000;

/** The head of the finding that starts at a line. `table` is the file of a row just above it. */
export function readHead(lines: readonly string[], at: number, table?: string): Head | undefined {
  const line = lines[at];
  const next = lines[at + 1] ?? "";
  if (line === "" || line.length > MAX_LINE_CHARS) return undefined;
  const own = table === undefined ? undefined : readRow(table, line, 1);
  if (own) return own;
  const pointer = POINTER.exec(next);
  if (pointer) return { file: pointer[1], place: pointer[2], message: line.trim(), length: 2 };
  if (ROW.test(next) && HEADING.test(line)) return readRow(line, next, 2);
  const banner = line.endsWith("━") && BANNER.exec(line);
  if (banner) {
    const message = banner[3].replace(/ +/g, " ");
    return { file: banner[1], place: banner[2] ?? "", message, length: 1, body: "boxed" };
  }
  const script = SCRIPT_LINE.exec(line);
  if (script) return { file: script[1], place: script[2], message: "", length: 1 };
  return readInline(line);
}

function readRow(file: string, line: string, length: number): Head | undefined {
  const row = ROW.exec(line);
  if (!row) return undefined;
  return { file, place: row[1], message: row[2].replace(/ {2,}/g, " "), length, body: "row" };
}

/** The head of a finding that says where and what on one line. */
export function readInline(line: string): Head | undefined {
  const match = INLINE.exec(line);
  if (!match) return undefined;
  const { 1: level = "", 2: file, 6: separator, 7: message } = match;
  const place = match[3] ?? match[4] ?? match[5];
  const worded = separator === ": " && /\D/.test(place) && /^[\p{L}"'`]/u.test(message);
  const hasVerdict = VERDICT.test(message);
  const judged = hasVerdict && /[A-Za-z]/.test(file) && separator !== " ";
  const likely = level !== "" || worded || hasVerdict;
  if (!judged && !(likely && FILE_NAME.test(file))) return undefined;
  return { file, place, message: level + message, length: 1 };
}
