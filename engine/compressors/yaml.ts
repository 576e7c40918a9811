import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { readDocuments, type YamlNode } from "./yaml/tree.ts";

/** Enough lines to get past a licence and a commented preamble. */
const SAMPLE = { lines: 200, chars: 300 };
/** Fewer keys than this may be a message with a colon in it. */
const MIN_MEMBERS = 8;
/** Templates and keys with spaces make a few lines look like no YAML. */
const MAX_STRAY_SHARE = 0.04;
/** The branches of a template may give one key twice. */
const MIN_DISTINCT_SHARE = 0.75;
const FIRST_LINE = /^(?:#|---|%YAML|\s*- |\s*(?:"[^"]*"|\S+):(?: |$))/;
/** A line number, alone or after a path, marks an excerpt or a compiler's finding. */
const NUMBERED = /^(?![#"'-])(?:\S*:)?\d+:(?: |$)/;

/** YAML. A record that is like an earlier one is told as its differences from it. */
export const yaml: Compressor = {
  name: "yaml",
  safety: "S4",
  quotable: true,
  detects({ lines }) {
    const first = lines.find((line, at) => line !== "" || at === SAMPLE.lines) ?? "";
    if (!FIRST_LINE.test(first.slice(0, SAMPLE.chars))) return false;
    const sample = lines.slice(0, SAMPLE.lines).map((line) => line.slice(0, SAMPLE.chars));
    if (sample.some((line) => NUMBERED.test(line))) return false;
    const documents = readDocuments(sample) ?? [];
    const nodes = descendantsOf(documents);
    const members = nodes.filter(({ kind }) => kind === "member");
    // A comma ends the entries of a program's tables, and few lines of YAML.
    const strays = nodes.filter(({ kind, value }) =>
      kind === "stray" || (kind === "member" && /^[^\n]*[,;]$/.test(value))
    );
    // Flat `word: text` lines are as likely a log, and a list of sentences is prose.
    const nests = documents.length > 2 || nodes.some(({ children }) => children.length > 1);
    const sentences = nodes.filter(({ kind, value }) => kind === "item" && / \S+ /.test(value));
    return nests && members.length >= Math.max(MIN_MEMBERS, sentences.length) &&
      strays.length <= members.length * MAX_STRAY_SHARE && ![...documents, ...nodes].some(isNoMap);
  },
  ...onFirstUse(() => import("./yaml/compress.ts")),
};

function descendantsOf(nodes: YamlNode[], found: YamlNode[] = []): YamlNode[] {
  for (const { children } of nodes) {
    found.push(...children);
    descendantsOf(children, found);
  }
  return found;
}

/** A map has each key once, where a log repeats `warning:`. */
function isNoMap({ children }: YamlNode): boolean {
  const keys = children.map(({ key }) => key).filter(Boolean);
  return new Set(keys).size < keys.length * MIN_DISTINCT_SHARE;
}
