import {
  isLabel,
  isRule,
  type Layout,
  MIN_FIT,
  MIN_ROWS,
  namesNumbers,
  SAMPLE_LINES,
  sampleFrom,
} from "./layout.ts";

/** A gutter is blank in this share of rows. In the others, a wide value pushed its neighbours. */
const MIN_BLANK_SHARE = 0.6;
/** No terminal table has a wider header. */
const MAX_HEADER_CHARS = 1000;
/** File names, calls and the ends of sentences, which no header has. */
const NOT_A_HEADER = /\t|[a-z]\.[a-z]|\(\)|[,:]$|^\s*(?:#|\/\/|\*) |: /;
/** `/` and `1-min` head columns too. */
const SPAN = /^(?:\/|\d+\w?-\w+)$/;

/** Columns lined up with spaces under a header, as `ps`, `df` and `kubectl` print them. */
export function alignedAt(lines: readonly string[], start: number): Layout | undefined {
  const header = lines[start].trimEnd();
  if (header.length > MAX_HEADER_CHARS || NOT_A_HEADER.test(header)) return undefined;
  const underlined = isRule(lines[start + 1]) && /[-=─][ +]+[-=─]|=-=/.test(lines[start + 1]);
  if (!underlined && !header.includes("  ")) return undefined;
  const labels = header.trimStart().split(/\s+/);
  if (labels.length < 2 || !labels.every((word) => isLabel(word) || SPAN.test(word))) {
    return undefined;
  }
  // An empty line may be the end of this table and the start of another.
  const below = lines.slice(start + 1, start + 1 + SAMPLE_LINES);
  const end = below.indexOf("", MIN_ROWS);
  const sample = sampleFrom(end < 0 ? below : below.slice(0, end), 0);
  const gutters = guttersOf([...header.matchAll(/\S+/g)], sample);
  const names = slices(header, gutters);
  const rows = sample.map((line) => cellsOf(line, gutters)).filter((cells) => cells !== undefined);
  if (names.length < 2 || rows.length < Math.max(MIN_ROWS, sample.length * MIN_FIT)) {
    return undefined;
  }
  const shouted = !/\p{Ll}/u.test(header) && !rows.some(([first]) => first === names[0]);
  if (!underlined && !shouted && !(names.length > 2 && namesNumbers(names, rows))) return undefined;
  return {
    names,
    certain: true,
    padded: true,
    rowAt(all, to) {
      const cells = cellsOf(all[to], gutters);
      return cells && { cells, to };
    },
  };
}

/** Between each two words of the header, the position that most rows leave blank, if enough do. */
function guttersOf(words: RegExpExecArray[], sample: string[]): number[] {
  return words.slice(1).flatMap(({ index, 0: word }, previous) => {
    const from = words[previous].index + words[previous][0].length;
    let best = { at: from, blanks: 0 };
    for (let at = index - 1; at >= from && best.blanks < sample.length; at--) {
      const blanks = sample.filter((line) => isBlankAt(line, at)).length;
      if (blanks > best.blanks) best = { at, blanks };
    }
    // In `Mounted on`, no value starts or ends under the second word.
    const heads = (line: string) =>
      isBlankAt(line, best.at) && line.slice(index, index + word.length).trim() !== "";
    const oneName = index - from === 1 && sample.filter(heads).length < sample.length / 2;
    return oneName || best.blanks < sample.length * MIN_BLANK_SHARE ? [] : best.at;
  });
}

function isBlankAt(line: string, at: number): boolean {
  return at >= line.length || line[at] === " ";
}

function slices(line: string, gutters: number[]): string[] {
  const cells = new Array<string>(gutters.length + 1);
  for (let at = 0; at < cells.length; at++) {
    cells[at] = line.slice(at === 0 ? 0 : gutters[at - 1], gutters[at]).trim();
  }
  return cells;
}

/** A row whose values overran their columns is divided at its wide spaces, or else at any. */
function cellsOf(line: string, gutters: number[]): string[] | undefined {
  const count = gutters.length + 1;
  if (gutters.every((at) => isBlankAt(line, at))) {
    const cells = slices(line, gutters);
    return cells.reduce((sum, cell) => cell ? sum + 1 : sum, 0) > Math.max(1, count / 3)
      ? cells
      : undefined;
  }
  const text = line.trim();
  if (!line.includes("  ")) return undefined;
  const wide = text.split(/ {2,}/);
  if (wide.length === count) return wide.map((cell) => cell.trim());
  const words = text.split(/( +)/);
  if (words.length < 2 * count - 1) return undefined;
  const last = words.splice(2 * gutters.length).join("");
  return [...words.filter((_, at) => at % 2 === 0), last].map((cell) => cell.trim());
}
