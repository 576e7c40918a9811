import { type Call, commandOf, pathOf } from "./call.ts";

/** A line of a result: the file's own text, and what a tool put in front of it. */
export interface Line {
  /** The whole line. */
  raw: string;
  text: string;
  /** Its number in its file, if that is known. */
  number?: number;
  /** What follows the number, or a diff's sign. Empty if nothing is in front of the text. */
  mark: string;
  /** The path in front of a search hit's number. */
  path?: string;
}

/** A search hit, or a line of context around one. */
const HIT = /^(?:([^\s:]{1,300}?)([:-])(\d{1,9})\2|([1-9]\d{0,8})([:-])|L(\d{1,9})([:-]) ?)/;
const HUNK = /^(@@|\*\*\* (Add|Update) File: )/;
const POINTER = /^\[(\d{1,9})-\d{1,9} same as /;
const NUMBERS_LINES = /\b(nl|cat -\w*[nb])\s/;
const NUMBERS_HITS =
  /\b([efz]?grep|rg)\s(?:[^\n]{0,400}?\s)?(-[a-zA-Z]*n|--line-number|--vimgrep)|\b(ag|ack)\s/;
const SHOWS_CONTEXT = /[\s"](-[a-zA-Z]*[ABC]|-\d|(--)?(\w+-)?context|before|after)/;

/** Whether a call is a search that numbers its hits. Other lines can start with numbers too. */
export function numbersHits(call: Call): boolean {
  const command = commandOf(call);
  if (command !== undefined) return NUMBERS_HITS.test(command);
  return /grep/i.test(call.name) && call.input["-n"] !== false;
}

/** Whether a call is a search that also numbers the lines around its hits. */
export function numbersContext(call: Call): boolean {
  return numbersHits(call) &&
    SHOWS_CONTEXT.test(commandOf(call) ?? JSON.stringify(Object.keys(call.input)));
}

/**
 * The form in which a call's tool numbers the lines of a file, if it does. It goes by the call,
 * because a file's own lines can start with numbers too.
 */
export function numberingOf(call: Call): RegExp | undefined {
  const { name, input } = call;
  const command = commandOf(call);
  if (command !== undefined && pathOf(call) === undefined) {
    return NUMBERS_LINES.test(command) ? /^ *(\d{1,9})(\t)/ : undefined;
  }
  if (/^(Read|Edit|Write)$/.test(name) && "file_path" in input) return /^ *(\d{1,9})(→|\t)/;
  if (name === "read" && "filePath" in input) return /^(\d{1,9})(: |:$)/;
  if (name === "view") return /^(\d{1,9})(\. |\.$)/;
  return undefined;
}

/** Splits the lines of a result, or of a view of one. Without a call, only diffs are recognised. */
export function parseLines(raws: readonly string[], call?: Call): Line[] {
  const numbering = call && numberingOf(call);
  const searches = call && numbersHits(call);
  let inHunk = false;
  const lines = raws.map((raw): Line => {
    const numbered = numbering?.exec(raw);
    if (numbered) {
      const mark = numbered[2].length === 1 && ":.".includes(numbered[2])
        ? `${numbered[2]} `
        : numbered[2];
      return { raw, text: raw.slice(numbered[0].length), number: Number(numbered[1]), mark };
    }
    const isSigned = inHunk && /^[-+ ]/.test(raw);
    // In a numbered read, a line of a view may be bare, and a diff in it is the file's own text.
    inHunk = isSigned || (inHunk && /^(\[|\\|$)/.test(raw)) || (!numbering && HUNK.test(raw));
    if (isSigned) return { raw, text: raw.slice(1), mark: raw[0] };
    const hit = searches ? HIT.exec(raw) : null;
    if (!hit) return { raw, text: raw, mark: "" };
    const [prefix, path] = hit;
    return {
      raw,
      text: raw.slice(prefix.length),
      number: Number(hit[3] ?? hit[4] ?? hit[6]),
      mark: hit[2] ?? hit[5] ?? hit[7],
      path,
    };
  });
  countBetween(lines);
  return lines;
}

/** Bare lines between two numbered ones have the numbers in between, if those add up. */
function countBetween(lines: Line[]): void {
  let previous = -1;
  for (const [i, line] of lines.entries()) {
    const number = line.number ?? pointerStart(line);
    if (number === undefined) continue;
    if (previous >= 0 && number - lines[previous].number! === i - previous) {
      for (let bare = previous + 1; bare < i; bare++) {
        lines[bare].number = number - (i - bare);
        if (lines[previous].mark === "\t") lines[bare].text = lines[bare].raw.replace(/^\t/, "");
      }
    }
    previous = i;
  }
}

/** The number of the first line that a pointer stands for, if this is one and it says. */
export function pointerStart(line: Line | undefined): number | undefined {
  const start = line && POINTER.exec(line.raw)?.[1];
  return start ? Number(start) : undefined;
}

/** Whether `next` comes straight after `line` in one file, under the same kind of prefix. */
export function follows(line: Line | undefined, next: Line | undefined): boolean {
  if (!line || !next || line.mark !== next.mark || line.path !== next.path) return false;
  return line.number === undefined ? next.number === undefined : line.number + 1 === next.number;
}
