import type { CompressorOptions } from "../compressor.ts";
import { indexesOf } from "../records/entry.ts";
import { NO_FIELDS } from "../records/fields.ts";
import { selectNotable } from "../records/select.ts";
import { mentions, queryWords } from "../signals.ts";
import type { Found } from "./read.ts";

/** Whoever gets this few matches reads them all. */
const FEW_MATCHES = 60;
/** With this few matches, their context is what was asked for. */
const CONTEXT_MATCHES = 3;
/** Caps on kinds of match that are shown for their own sake, so that a view stays short. */
const MAX_DEFINITIONS = 40, MAX_NOVEL = 15, MAX_USES = 40;
/** A match with this many words that no other has says something of its own. */
const NOVEL_WORDS = 3;
/** The start of a long line tells what it is. */
const READ_CHARS = 200;
/** This many matches tell which words were searched for. */
const SAMPLE = 2000;
const WORD = /[\p{L}_][\p{L}\p{N}_]{2,}/gu;
const DEFINES =
  /\b(?:function\*?|class|def|fn|func(?: \([^)]*\))?|interface|type|struct|enum|trait|const|let|var|define|sub|module) \w*$/;
/** How a line uses a name: in a comment, an import, a throw, a subclass. */
const KEYWORD = /^(?:\/\/|[#*])|\b(?:import|export|throw|raise|catch|except|new|extends|class)\b/;
/** A pattern seldom has more alternatives. */
const MAX_TERMS = 4;
const DECLARATION =
  /^(?:\w+ ){0,3}(?:function|class|def|fn|func|interface|type|struct|enum|trait) /;
/** A longer list of definitions is not read as an outline. */
const MAX_OUTLINE = 200;
const MARKED = /\b(?:FIXME|XXX|HACK|BUG|SECURITY|FATAL)\b/;

/** The indexes of the lines worth showing. */
export function selectFound(found: readonly Found[], { query }: CompressorOptions): Set<number> {
  const matches = indexesOf(found, ({ isMatch }) => isMatch);
  const texts = matches.map((index) => found[index].text.slice(0, READ_CHARS).trim());
  const whole = matches.length <= FEW_MATCHES || isOutline(texts);
  const kept = new Set(whole ? matches : notable(texts).map((row) => matches[row]));
  const withContext = matches.length <= CONTEXT_MATCHES || isOneSided(found);
  const words = queryWords(query);
  let shown = false;
  found.forEach(({ isMatch, path, text }, index) => {
    if (isMatch) shown = kept.has(index);
    else if (withContext && (shown || matches.length <= FEW_MATCHES)) kept.add(index);
    if (mentions(path, words) || mentions(text, words)) kept.add(index);
  });
  return kept;
}

/** A search for definitions as such is read for their names, which all differ. */
function isOutline(texts: string[]): boolean {
  if (texts.length > MAX_OUTLINE) return false;
  const defining = texts.filter((text) => DECLARATION.test(text));
  return new Set(defining).size > texts.length / 2;
}

/** `-A` or `-B` alone asks for what stands next to a match, rather than for its surroundings. */
function isOneSided(found: readonly Found[]): boolean {
  const startsGroup = (index: number) => found[index - 1]?.from !== found[index].from - 1;
  const contextAt = (isEdge: (index: number) => boolean) =>
    found.some(({ isMatch }, index) => !isMatch && isEdge(index));
  return contextAt(startsGroup) !==
    contextAt((index) => index + 1 < found.length && startsGroup(index + 1));
}

/** Definitions, marked lines, lines with words of their own, and an example of each kind of use. */
function notable(texts: string[]): number[] {
  const step = Math.ceil(texts.length / SAMPLE);
  const counts = new Map<string, number>();
  for (let row = 0; row < texts.length; row += step) {
    for (const word of new Set(texts[row].match(WORD))) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  const terms = searchTerms(counts);
  const definitions: number[] = [];
  const uses = texts.map((text, row) => {
    const term = terms.find((each) => text.includes(each)) ?? "";
    const at = text.indexOf(term);
    const before = text.slice(0, at);
    if (term && DEFINES.test(before)) definitions.push(row);
    const lead = MARKED.exec(text)?.[0] ?? KEYWORD.exec(before)?.[0] ?? "";
    return `${lead} ${term}${/^\W/.exec(text.slice(at + term.length))?.[0] ?? ""}`;
  });
  const entries = uses.map((template) => ({ text: "", fields: NO_FIELDS, template }));
  const sizes = Map.groupBy(uses, (use) => use);
  const examples = [...selectNotable(entries)]
    .sort((a, b) => sizes.get(uses[a])!.length - sizes.get(uses[b])!.length);
  return [
    ...definitions.slice(0, MAX_DEFINITIONS),
    ...examples.slice(0, MAX_USES),
    ...step === 1 ? novel(texts, counts) : [],
  ];
}

/** The pattern is not in the output. It is among the commonest words. */
function searchTerms(counts: Map<string, number>): string[] {
  return [...counts].filter(([, count]) => count > 1)
    .sort(([a, m], [b, n]) => n - m || b.length - a.length)
    .slice(0, MAX_TERMS).map(([word]) => word);
}

function novel(texts: string[], counts: Map<string, number>): number[] {
  const own = texts.map((text) => text.match(WORD)?.filter((w) => counts.get(w) === 1).length ?? 0);
  return indexesOf(own, (count) => count >= NOVEL_WORDS)
    .sort((a, b) => own[b] - own[a]).slice(0, MAX_NOVEL);
}
