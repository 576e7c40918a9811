import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { type Span, withGaps } from "../gaps.ts";
import { pathBlocks } from "../paths.ts";
import { describeFiles, folderNamer, oddNames } from "../paths/names.ts";
import { folderOf, isPath } from "../paths/read.ts";
import { indexesOf } from "../records/entry.ts";
import { mentions, queryWords } from "../signals.ts";
import { LONG_START, SHORT_CHANGE } from "../status.ts";

interface Change extends Span {
  /** The line up to its path: `\tmodified:   `, ` M `. */
  label: string;
  path: string;
  /** That of a rename is where the file went. */
  folder: string;
  /** Changes of one kind under one heading share this. */
  kind: string;
}

const LONG_CHANGE = /^(\t(?:[a-z][a-z ]{2,18}: +)?)(\S.*)/;
const CONFLICT = /both |by (?:us|them)|^(?:U.|.U|AA|DD) /;
/** A status that fits on a screen is read whole. */
const MIN_CHANGES = 30;
/** A kind of change with this few files is shown whole. */
const FEW_OF_A_KIND = 15;
/** Among many changes, a folder with this few is a change apart, unless many folders are such. */
const FEW_IN_A_FOLDER = 2;

export function compress(
  { lines }: Input,
  { forAgent, query }: CompressorOptions,
): Part[] | undefined {
  const changes = readChanges(lines);
  if (forAgent || changes.length < MIN_CHANGES) return undefined;
  const words = queryWords(query);
  const shown = new Set([...Map.groupBy(changes, ({ kind }) => kind).values()].flatMap(notable));
  const kept = indexesOf(
    changes,
    (change) => shown.has(change) || mentions(change.path, words),
  );
  const name = folderNamer(changes.map(({ folder }) => folder));
  return withGaps(lines, changes, new Set(kept), {
    describe: (run) =>
      [...Map.groupBy(run, ({ label }) => label)].map(([label, alike]) =>
        `${label.startsWith("\t") ? label.trim() : `"${label.slice(0, 2)}"`} ${
          describeFiles(alike.map(({ path }) => path))
        } in ${name(alike.map(({ folder }) => folder))}`.trimStart()
      ).join("; "),
  });
}

export function tighten({ lines }: Input): string[] | undefined {
  const changes = readChanges(lines);
  if (changes.length < MIN_CHANGES) return undefined;
  const plain = new Map(
    changes.filter(({ label, path, folder }) => !CONFLICT.test(label) && isPath(path) && folder)
      .map((change) => [change.from, change]),
  );
  const dense: string[] = [];
  for (let at = 0; at < lines.length;) {
    const label = plain.get(at)?.label;
    const paths: string[] = [];
    if (label === undefined) dense.push(lines[at++]);
    else while (plain.get(at)?.label === label) paths.push(plain.get(at++)!.path);
    for (const { head } of pathBlocks(paths)) dense.push(label + head);
  }
  return dense;
}

function readChanges(lines: readonly string[]): Change[] {
  const form = LONG_START.test(lines[0] ?? "") ? LONG_CHANGE : SHORT_CHANGE;
  const changes: Change[] = [];
  let section = 0;
  lines.forEach((line, at) => {
    const [, label, path] = form.exec(line) ?? [];
    if (!path) return void (section = at);
    const folder = folderOf(path.includes(" -> ") ? path.split(" -> ").at(-1)! : path);
    changes.push({ from: at, to: at, label, path, folder, kind: section + label });
  });
  return changes;
}

/** Of changes of one kind: all of a few or of conflicts, else odd names and lone files. */
function notable(alike: Change[]): Change[] {
  if (alike.length <= FEW_OF_A_KIND || CONFLICT.test(alike[0].label)) return alike;
  const lone = [...Map.groupBy(alike, ({ folder }) => folder).values()]
    .filter((inFolder) => inFolder.length <= FEW_IN_A_FOLDER).flat();
  const odd = oddNames(alike.map(({ path }) => path)).map((row) => alike[row]);
  return [alike[0], ...odd, ...lone.length <= FEW_OF_A_KIND ? lone : []];
}
