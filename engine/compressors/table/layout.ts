/** How the lines of one table divide into cells. */
export interface Layout {
  /** The header's cells. A table with no header has none. */
  names: string[];
  /** Whether the first line can only be a header, so that it also ends a table above it. */
  certain: boolean;
  /** Whether cells are padded to line up, as against quoted and separated. */
  padded: boolean;
  /** The trimmed cells of the row that starts at a line, and its last line. Nothing if it is no row. */
  rowAt(lines: readonly string[], index: number): { cells: string[]; to: number } | undefined;
}

/** A layout is judged by this many lines under its header. */
export const SAMPLE_LINES = 40;
/** Longer lines are data of another kind. The limit also bounds the cost of detection. */
export const MAX_LINE_CHARS = 20_000;
/** A header with fewer rows than this cannot be told from chance. */
export const MIN_ROWS = 3;
/** The share of sampled lines that must be rows. The rest are footers and ragged rows. */
export const MIN_FIT = 0.75;
/** A short row with fewer cells than this may be a sentence with commas. */
const MIN_RAGGED_CELLS = 4;

const DRAWING = /^[-=+|: \t\u2500-\u257f]+$/;
const STROKE = /[-=─━═]{3}|^[|: ]*-[-:]* ?\|[-|: ]*$/;
const LABEL = /^[\p{L}%#_(|][^;={}"`\t]{0,60}$/u;

/** Whether a line is drawn across a table, and holds no value. */
export function isRule(line = ""): boolean {
  return line.length <= MAX_LINE_CHARS && DRAWING.test(line) && STROKE.test(line) &&
    !/\| +- +\|/.test(line);
}

/** Whether a cell could name a column. */
export function isLabel(cell: string): boolean {
  return LABEL.test(cell);
}

/** Whether a row fits a header. Some writers leave off the last cells where those are empty. */
export function fitsUnder(columns: number, cells: number): boolean {
  return cells === columns || (cells < columns && cells >= Math.max(MIN_RAGGED_CELLS, columns / 2));
}

/** The first lines with content from `start` on. */
export function sampleFrom(lines: readonly string[], start: number): string[] {
  return lines.slice(start, start + SAMPLE_LINES)
    .filter((line) => line.length <= MAX_LINE_CHARS && line.trim() !== "" && !isRule(line));
}

/** Whether some column has a word for its name and numbers or dates for nearly all its values. */
export function namesNumbers(names: string[], rows: string[][]): boolean {
  return names.some((name, at) =>
    /^\D+$/.test(name) &&
    rows.filter((cells) => /^[-+$€£]?\.?\d/.test(cells[at] ?? "")).length >= rows.length * MIN_FIT
  );
}
