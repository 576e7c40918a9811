import { COMMIT, type Commit, FIELD, ONE_LINE, readCommits, withoutGraph } from "./commits/read.ts";
import type { Compressor } from "./compressor.ts";
import { counted, note, withGaps } from "./gaps.ts";
import { mostly, SAMPLE_LINES } from "./lines.ts";
import { selectNotable } from "./records/select.ts";

/** A log this short is read whole. */
const FEW_COMMITS = 20;
/** Whoever reads a log starts with the newest. */
const NEWEST = 5;
/** Commits that undo, break, secure or carry a ref. Where many do, the newest this many are shown. */
const MAX_MARKED = 15;
const MARKS = [
  /\brevert|\broll(?:ed )?back|\bhotfix|\bWIP\b|\b(?:fixup|squash)!|do not merge/i,
  /BREAKING|\w\)?!: |\bsecurity\b|\bCVE-\d|\bvulnerab/i,
  /^[*|\\/ _]*[\da-f]+ \((?:HEAD|tag: |origin\/)/,
];
const MIN_ONE_LINE_SHARE = 0.9;

/** `git log`, with or without stats. Each commit shown takes one line, then its body and files. */
export const commits: Compressor = {
  name: "commits",
  safety: "S4",
  detects(input) {
    const lines = withoutGraph(input.lines.slice(0, SAMPLE_LINES));
    if (COMMIT.test(lines[0] ?? "")) return FIELD.test(lines[1] ?? "");
    if (!ONE_LINE.test(lines[0] ?? "")) return false;
    const found = readCommits(lines);
    // Checksums, addresses and counters also start with hex digits. Hashes are random, before words.
    const hashes = found.map(({ message }) => /[\da-f]{3}/.exec(message)![0]);
    return new Set(hashes).size >= hashes.length * MIN_ONE_LINE_SHARE &&
      found.filter(({ message }) => /\p{L}{2}:? \p{L}{2}/u.test(message.slice(12))).length >
        found.length / 2 &&
      mostly(
        lines,
        MIN_ONE_LINE_SHARE,
        (_, at) => found.some(({ from, to }) => from <= at && at <= to),
      );
  },
  compress(input, { forAgent, query }) {
    const lines = withoutGraph(input.lines);
    const drawn = lines !== input.lines;
    if (drawn && forAgent) return undefined;
    const all = readCommits(lines);
    const isLong = COMMIT.test(lines[0] ?? "");
    const whole = forAgent || all.length <= FEW_COMMITS;
    if (all.length === 0 || (whole && !isLong)) return undefined;
    const parts = withGaps(lines, all, whole ? new Set(all.keys()) : select(all, lines, query), {
      describe,
      show: ({ brief }) => brief,
    });
    // Between commits, blank lines say nothing. In a patch or another command's output, they may.
    const onlyCommits = all.every(({ to }, row) => (all[row + 1]?.from ?? lines.length) - to <= 2);
    return [
      ...onlyCommits ? parts.filter((part) => part !== "") : parts,
      ...isLong
        ? [note(`hashes shortened; ${drawn ? "graph, " : ""}emails and committers left out`)]
        : [],
    ];
  },
};

function select(all: Commit[], lines: readonly string[], query?: string): Set<number> {
  const entries = all.map(({ from, to, author, changed }) => {
    const fields = new Map<string, string>();
    if (author) fields.set("author", author);
    if (changed !== undefined) fields.set("changed", String(changed));
    // A message that speaks of an error reports none, so only a query needs the text.
    return { fields, text: query ? lines.slice(from, to + 1).join("\n") : "" };
  });
  const rows = [...all.keys()];
  const marked = MARKS.flatMap((mark) =>
    rows.filter((row) => mark.test(all[row].brief[0]) || mark.test(all[row].message))
      .slice(0, MAX_MARKED)
  );
  return new Set([...rows.slice(0, NEWEST), ...marked, ...selectNotable(entries, { query })]);
}

function describe(run: Commit[]): string {
  const authors = new Set(run.flatMap(({ author }) => author ?? []));
  return counted(run.length, "commit") +
    (authors.size ? ` by ${counted(authors.size, "author")}` : "");
}
