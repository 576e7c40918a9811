import type { Handle } from "./ccr/handle.ts";
import { troubleIn } from "./compressors/signals.ts";
import { linesOf } from "./text.ts";

/** A text that may go into a pack. */
export interface PackSource {
  /** Where it comes from: a path, a command or a title. */
  name: string;
  text: string;
  /** When it was made, in any unit. The newest source gets the most credit. */
  time?: number;
  /** From 0 (the default) to 1. */
  priority?: number;
}

/** Options of a pack. */
export interface PackOptions {
  /** What the pack is for. Without it, only recency, errors and priority count. */
  query?: string;
  /** The most tokens that the pack's text may have. */
  budget: number;
  /** Counts tokens. Defaults to o200k_base. */
  count?: (text: string) => number;
}

/** Lines of one source. */
export interface PackPart {
  /** The name of the source. */
  source: string;
  /** Retrieves the whole source. */
  handle: Handle;
  /** The first and last line, counted from 1. */
  lines: [number, number];
}

/** The parts of some sources that matter most to a query. */
export interface Pack {
  /** The parts under their provenance, then a note of what was left out. */
  text: string;
  tokens: number;
  parts: PackPart[];
  leftOut: PackPart[];
}

/** BM25's usual constants: how soon repeats stop counting, and how much length counts against. */
const K1 = 1.5, B = 0.75;
/** Beside a relevance from 0 to 1: these reorder close matches, and do not outweigh a good one. */
const WEIGHTS = { recency: 0.2, error: 0.2, priority: 0.4 };
/** A passage ends at the first blank line after the least size, or at the greatest. */
const PASSAGE_CHARACTERS = { least: 200, most: 800 };

interface Passage extends PackPart {
  text: string;
  /** Its source's place in the list. */
  origin: number;
}

/**
 * Packs the best passages into the budget. If the note of what is left out would crowd them, it
 * names one handle instead, whose text is `index` and must be stored too. `handleOf` is passed in
 * because the hash is slow to load, and the prompt hook shows no handles.
 */
export function pack(
  sources: readonly PackSource[],
  { query = "", budget, count }: PackOptions & Required<Pick<PackOptions, "count">>,
  handleOf: (text: string) => Handle,
): Pack & { index?: string } {
  const passages = sources.flatMap((source, i) => passagesOf(source, i, handleOf(source.text)));
  const ranked = rank(passages, sources, query);
  // Ranges are joined where they touch, so each passage's own heading is an upper bound.
  let room = budget - count(noteOf(handleOf("")));
  const chosen = ranked.filter((passage) => {
    const cost = room > 0 ? count(shown(passage)) : Infinity;
    return cost <= room && (room -= cost) >= 0;
  });
  for (;; chosen.pop()) {
    const kept = new Set(chosen);
    const parts = joined(passages.filter((passage) => kept.has(passage)));
    const leftOut = joined(passages.filter((passage) => !kept.has(passage)));
    const index = indexOf(leftOut);
    const body = parts.map(shown).join("");
    const listed = body + (index && `[caveman: left out]\n${index}`);
    const isListed = count(listed) <= budget;
    const text = isListed ? listed : body + noteOf(handleOf(index));
    const tokens = count(text);
    if (tokens > budget && chosen.length) continue;
    return {
      ...tokens > budget ? { text: "", tokens: 0 } : { text, tokens },
      parts: parts.map(provenance),
      leftOut: leftOut.map(provenance),
      ...!isListed && { index },
    };
  }
}

const noteOf = (index: Handle): string => `[caveman: what is left out is listed in ${index}]\n`;
const shown = ({ source, lines, text }: Passage): string =>
  `[${source}:${lines.join("-")}]\n${text}\n`;
const provenance = ({ source, handle, lines }: Passage): PackPart => ({ source, handle, lines });

function indexOf(leftOut: Passage[]): string {
  return [...Map.groupBy(leftOut, ({ origin }) => origin).values()].map((parts) =>
    `${parts[0].source}:${parts.map(({ lines }) => lines.join("-")).join()} ${parts[0].handle}\n`
  ).join("");
}

function passagesOf({ name, text }: PackSource, origin: number, handle: Handle): Passage[] {
  const lines = linesOf(text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"));
  const place = { source: name.replace(/\s+/g, " "), handle, origin };
  const passages: Passage[] = [];
  let from = 0, size = 0;
  for (const [i, line] of lines.entries()) {
    size += line.length + 1;
    const { least, most } = PASSAGE_CHARACTERS;
    if (i < lines.length - 1 && size < (line.trim() ? most : least)) continue;
    passages.push({
      ...place,
      lines: [from + 1, i + 1],
      text: lines.slice(from, i + 1).join("\n"),
    });
    [from, size] = [i + 1, 0];
  }
  return passages;
}

function joined(passages: Passage[]): Passage[] {
  const parts: Passage[] = [];
  for (const passage of passages) {
    const last = parts.at(-1);
    if (last?.origin === passage.origin && last.lines[1] + 1 === passage.lines[0]) {
      last.text += `\n${passage.text}`;
      last.lines = [last.lines[0], passage.lines[1]];
    } else parts.push({ ...passage });
  }
  return parts;
}

/** The passages worth showing, the best first. With a query, only those that match it. */
function rank(passages: Passage[], sources: readonly PackSource[], query: string): Passage[] {
  const terms = [...new Set(wordsOf(query))];
  const relevance = bm25(passages.map(({ source, text }) => wordsOf(`${source}\n${text}`)), terms);
  const best = relevance.reduce((a, b) => Math.max(a, b), 0) || 1;
  const times = [...new Set(sources.map(({ time }) => time ?? -Infinity))].sort((a, b) => a - b);
  const recency = new Map(times.map((time, i) => [time, i / (times.length - 1 || 1)]));
  return passages.map((passage, i) => {
    const { time = -Infinity, priority = 0 } = sources[passage.origin];
    const signals = WEIGHTS.recency * recency.get(time)! + WEIGHTS.priority * priority +
      (troubleIn(passage.text) ? WEIGHTS.error : 0);
    return { passage, matches: relevance[i] > 0, score: relevance[i] / best + signals };
  }).filter(({ matches }) => matches || !terms.length)
    .sort((a, b) => b.score - a.score).map(({ passage }) => passage);
}

function bm25(documents: string[][], terms: string[]): number[] {
  const wanted = new Set(terms);
  const having = new Map<string, number>();
  const frequencies = documents.map((words) => {
    const counts = new Map<string, number>();
    for (const word of words) if (wanted.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const word of counts.keys()) having.set(word, (having.get(word) ?? 0) + 1);
    return counts;
  });
  const average = documents.reduce((sum, words) => sum + words.length, 0) / documents.length;
  return frequencies.map((counts, i) =>
    [...counts].reduce((score, [word, count]) => {
      const n = having.get(word)!;
      const idf = Math.log(1 + (documents.length - n + 0.5) / (n + 0.5));
      return score +
        idf * count * (K1 + 1) / (count + K1 * (1 - B + B * documents[i].length / average));
    }, 0)
  );
}

/** Words in lower case, with camelCase and snake_case split. A Han or kana character is a word. */
export function wordsOf(text: string): string[] {
  return text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase()
    .match(/[\u3040-\u9fff]|[[\p{L}\p{M}\p{N}]--[\u3040-\u9fff]]+/gv) ?? [];
}
