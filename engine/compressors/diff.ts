import type { Compressor } from "./compressor.ts";
import { type FileDiff, HUNK, readFiles, startsFile } from "./diff/read.ts";
import { type Span, withGaps } from "./gaps.ts";
import { mentions, queryWords } from "./signals.ts";

/** A line that may go, and why. */
interface Spare extends Span {
  kind: "header" | "context" | "generated";
}

/** How a diff, a patch mail, a commit, a diffstat or a status starts. */
const START =
  /^(?:diff |--- |Index: |Only in |commit [\da-f]{7}|From [\da-f]{40} |[\da-f]{7,40} | \S.* \| +\d|On branch |[ MADR?]{2} \S)/;
/** The first hunk comes within this many lines, after any message and diffstat. */
const MAX_PREAMBLE = 300;
const LOCK = /(?:[.-]lock(?:\.json|\.ya?ml|\.hcl|file|b)?|shrinkwrap\.json|go\.sum|\.resolved)"?$/;
const GENERATED =
  /\.min\.\w+$|\.(?:js|css)\.map$|\.pb\.\w+$|_pb2\.pyi?$|[._/]generated[._/]|\/(?:dist|node_modules)\//;
const GENERATED_NOTICE = /^.\W{1,6}(?:@generated|Code generated .{0,99}DO NOT EDIT)/;
/** Such a notice stands in a file's first lines. */
const NOTICE_LINES = 6;
/** A change this small to a generated file may have been made by hand. */
const SMALL_CHANGE_CHARS = 400;
const VERSION = /^[+-]\s*"?version"?\s*[:= ]/;
/** Up to this many changed versions in a lock file are the news. More are an install. */
const MAX_VERSIONS = 24;
/** This few unchanged lines belong to the changes around them. */
const NEAR_LINES = 2;
const CHANGED_WORDS = /\[-|\{\+/;

/** Unified diffs, alone or in commits. Changed lines stay, except in lock and generated files. */
export const diff: Compressor = {
  name: "diff",
  safety: "S4",
  quotable: true,
  detects: ({ lines }) =>
    START.test((lines[0] || lines[1] || "").slice(0, MAX_PREAMBLE)) &&
    lines.slice(0, MAX_PREAMBLE).some((line, at) => HUNK.test(line) && startsFile(lines, at)),
  compress({ lines }, { query }) {
    const words = queryWords(query);
    const spare = readFiles(lines).flatMap((file) => [
      ...file.redundant.map((at) => spareLine(at, "header")),
      ...isGenerated(file, lines) ? generatedLines(file, lines) : farContext(file, lines),
    ]).filter(({ from }) => !mentions(lines[from], words));
    return withGaps(lines, spare, new Set(), { describe: (run) => describe(run, lines) });
  },
};

function spareLine(at: number, kind: Spare["kind"]): Spare {
  return { from: at, to: at, kind };
}

function isGenerated({ path, body }: FileDiff, lines: readonly string[]): boolean {
  const marked = LOCK.test(path) || GENERATED.test(path) ||
    body.slice(0, NOTICE_LINES).some((at) => GENERATED_NOTICE.test(lines[at]));
  return marked &&
    body.reduce((chars, at) => chars + (/^[+-]/.test(lines[at]) ? lines[at].length : 0), 0) >
      SMALL_CHANGE_CHARS;
}

/** All of a generated file, except a few changed versions and the line that names each. */
function generatedLines({ body }: FileDiff, lines: readonly string[]): Spare[] {
  const versions = body.filter((at) => VERSION.test(lines[at]));
  const kept = new Set(
    versions.length > MAX_VERSIONS ? [] : versions.flatMap((at) => [at - 1, at]),
  );
  return body.filter((at) => !kept.has(at)).map((at) => spareLine(at, "generated"));
}

/** Runs of unchanged lines, except short ones and a line that opens the block of a change. */
function farContext({ body }: FileDiff, lines: readonly string[]): Spare[] {
  const isContext = (at: number) => (lines[at][0] ?? " ") === " " && !CHANGED_WORDS.test(lines[at]);
  const spare: Spare[] = [];
  for (let from = 0, end = 1; from < body.length; from = end++) {
    if (!isContext(body[from])) continue;
    while (end < body.length && isContext(body[end])) end++;
    if (end - from <= NEAR_LINES) continue;
    const opens = end < body.length && !HUNK.test(lines[body[end]]) &&
      /[{:[(]$/.test(lines[body[end - 1]]);
    for (let row = from; row < end - Number(opens); row++) {
      spare.push(spareLine(body[row], "context"));
    }
  }
  return spare;
}

function describe(run: Spare[], lines: readonly string[]): string {
  return [...Map.groupBy(run, ({ kind }) => kind)].map(([kind, alike]) => {
    if (kind !== "generated") return kind;
    const count = (sign: string) => alike.filter(({ from }) => lines[from][0] === sign).length;
    return `generated, +${count("+")} -${count("-")}`;
  }).join(", ");
}
