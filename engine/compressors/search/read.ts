import type { Span } from "../gaps.ts";
import { isPath, readHits } from "../paths/read.ts";
import { STARTS_WITH_MOMENT } from "../signals.ts";

/** One line of a search's output, in any of its layouts. */
export interface Found extends Span {
  /** Empty where one file was searched, and so not named. */
  path: string;
  /** Its line number in the file, or empty. */
  number: string;
  isMatch: boolean;
  text: string;
  /** Index of the line that names its file, under `--heading`. */
  heading?: number;
}

const NUMBERED = /^(\d{1,9})([:-])/;

/** The matches and context lines among `lines`. */
export function readFound(lines: readonly string[]): Found[] {
  const found: Found[] = [];
  let heading: number | undefined;
  readHits(lines).forEach((hit, index) => {
    const line = lines[index];
    const { 0: start, 1: number = "", 2: separator } = NUMBERED.exec(hit?.rest ?? line) ??
      (hit ? [hit.rest[0], "", hit.rest[0]] : []);
    if (!start || (!hit && heading === undefined && STARTS_WITH_MOMENT.test(line))) {
      if (line !== "--") heading = /[./\\]/.test(line) && isPath(line) ? index : undefined;
      return;
    }
    found.push({
      from: index,
      to: index,
      path: hit?.path ?? (heading === undefined ? "" : lines[heading]),
      number,
      isMatch: separator === ":",
      text: (hit?.rest ?? line).slice(start.length),
      heading: hit ? undefined : heading,
    });
  });
  return found;
}
