import type { Node } from "web-tree-sitter";
import type { Input, Part } from "../compressor.ts";
import { type Span, withGaps } from "../gaps.ts";
import { mentions, queryWords } from "../signals.ts";
import { type Detail, Marker } from "./details.ts";
import { readTrees } from "./parse.ts";

interface Stretch extends Span {
  detail: Detail;
}

/** The macro in `class API Name {`, which the C++ grammar cannot read. */
const EXPORT_MACRO = /(?<=\bclass )[A-Z][A-Z\d_]+(?= (?!final\b)\w)/g;

/** The outline of source code. Lines that have a word of the query stay too. */
export async function outline(
  { text, lines }: Input,
  grammar: string,
  query?: string,
): Promise<Part[] | undefined> {
  const code = grammar === "cpp" ? text.replace(EXPORT_MACRO, (m) => " ".repeat(m.length)) : text;
  const marker = new Marker(lines);
  const read = (root: Node) => marker.visitChildren(root);
  if (!await readTrees(`${code}\n`, lines, grammar, read)) return undefined;
  const words = queryWords(query);
  const stretches: Stretch[] = [];
  lines.forEach((line, row) => {
    const detail = marker.details[row];
    if (!detail || mentions(line, words)) return;
    const last = stretches.at(-1);
    if (last?.to === row - 1 && last.detail === detail) last.to = row;
    else stretches.push({ from: row, to: row, detail });
  });
  const parts = withGaps(lines, stretches, new Set(), { describe });
  return parts.some((part) => typeof part !== "string") ? parts : undefined;
}

function describe(stretches: Stretch[]): string {
  const details = new Set(stretches.map(({ detail }) => detail));
  if (details.size > 1) details.delete("punctuation");
  return [...details].join(", ");
}
