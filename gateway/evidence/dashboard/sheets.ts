/** As much of a text as a page lays out without a pause. */
export interface Sheet {
  /** Counted from 1. */
  number: number;
  /** How many sheets the text has. */
  of: number;
  /** The number of its first line, which may have begun on an earlier sheet. */
  firstLine: number;
  text: string;
}

/** A browser lays out this much in well under a second, even on a phone. */
const MAX_LINES = 1000, MAX_CHARS = 100_000;

/** One sheet of a text, or its last. Sheets end at line ends, unless one line fills a sheet. */
export function sheetOf(text: string, wanted: number): Sheet {
  let sheet = { number: 1, firstLine: 1, text: "" }, of = 0;
  for (let start = 0, line = 1; start < text.length;) {
    const room = text.slice(start, start + MAX_CHARS);
    let length = 0, lines = 0;
    for (let end; lines < MAX_LINES && (end = room.indexOf("\n", length)) >= 0; lines++) {
      length = end + 1;
    }
    const isLast = lines < MAX_LINES && start + room.length === text.length;
    if (isLast) length = room.length;
    // Never between the halves of a surrogate pair.
    length ||= room.length - Number(/[\ud800-\udbff]/.test(room.at(-1)!));
    if (++of <= wanted) sheet = { number: of, firstLine: line, text: room.slice(0, length) };
    start += length;
    line += lines;
  }
  return { ...sheet, of: of || 1 };
}
