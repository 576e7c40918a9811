import { ESCAPE } from "../compressors/input.ts";
import { safeCut } from "../text.ts";
import { estimateTokens } from "../tokens.ts";
import { headingsOf, neighboursOf, recordOf } from "./surroundings.ts";

/** Longer lines, such as minified JSON, are searched and shown in pieces of about this length. */
const PIECE_CHARACTERS = 400;
/** Context is added only while the answer is this small: it helps a few matches, not many. */
const CONTEXT_TOKENS = 380;
/** How much of an answer the best matches may fill, and then their records, before other matches. */
const SHARES = { best: 0.4, records: 0.85 };
/** Digests and random ids split into more tokens than the estimate, made for words, expects. */
const RANDOM = { pattern: /[A-Za-z\d+/]{24,}/g, extraPerCharacter: 0.12 };
/** Words of a query past this many are ignored, which keeps the search linear. */
const MAX_WORDS = 32;

interface Piece {
  line: number;
  text: string;
}

/** The lines that best match `query`, numbered from `first`, with context, in about `tokens`. */
export function search(lines: string[], first: number, query: string, tokens: number): string {
  const pieces = lines.flatMap((line, i) => piecesOf(visible(line), first + i));
  const matches = rank(pieces.map(({ text }) => text.toLowerCase()), query.toLowerCase());
  if (!matches.length) {
    return `No line matches. Try other words, or lines ${first}-${first + lines.length - 1}.\n`;
  }
  const show = (i: number): string => `${pieces[i].line}: ${pieces[i].text}\n`;
  const texts = pieces.map(({ text }) => text);
  const shown = new Set<number>();
  const placed = new Set<number>();
  let spent = 0;
  const add = (i: number, limit: number): boolean => {
    if (shown.has(i) || !pieces[i]) return true;
    const cost = costOf(show(i));
    if (shown.size && spent + cost > limit) return false;
    shown.add(i);
    spent += cost;
    return true;
  };
  const addMatches = (limit: number): number[] => {
    const stop = matches.findIndex((i) => {
      if (placed.has(i)) return false;
      if (!add(i, limit)) return true;
      placed.add(i);
      for (const heading of headingsOf(texts, i)) add(heading, tokens);
    });
    return stop < 0 ? matches : matches.slice(0, stop);
  };
  const addInTurn = (lists: number[][], limit: number): void => {
    for (let turn = 0; lists.length > 0; turn++) {
      lists = lists.filter((list) => turn < list.length && add(list[turn], limit));
    }
  };
  const best = addMatches(tokens * SHARES.best);
  addInTurn(best.map((i) => recordOf(texts, i)), tokens * SHARES.records);
  addInTurn(addMatches(tokens).map(neighboursOf), Math.min(tokens, CONTEXT_TOKENS));
  const more = matches.filter((i) => !shown.has(i));
  const note = more.length ? `[${more.length} more matches; add words, or give lines]\n` : "";
  return [...shown].sort((a, b) => a - b).map(show).join("") + note;
}

/** A line without its colours, byte order mark or carriage return, which would hide a heading. */
function visible(line: string): string {
  return line.replace(ESCAPE, "").replace(/^\ufeff|\r$/g, "");
}

function costOf(text: string): number {
  const random = text.match(RANDOM.pattern)?.join("").length ?? 0;
  return estimateTokens(text) + random * RANDOM.extraPerCharacter;
}

function piecesOf(text: string, line: number): Piece[] {
  const pieces: Piece[] = [];
  for (let start = 0; start === 0 || start < text.length;) {
    const window = text.slice(start, safeCut(text, start + PIECE_CHARACTERS));
    const rest = start + window.length < text.length;
    const breaks = ["},", ",", " "].map((mark) => window.lastIndexOf(mark) + mark.length);
    const end = (rest && breaks.find((at) => at > PIECE_CHARACTERS / 4)) || window.length;
    pieces.push({ line, text: (start ? "…" : "") + window.slice(0, end) + (rest ? "…" : "") });
    start += end || 1;
  }
  return pieces;
}

/** Indexes of the texts that hold the whole phrase or, failing that, its rarest words: best first. */
function rank(texts: string[], phrase: string): number[] {
  const holding = (word: string): number[] =>
    [...texts.keys()].filter((i) => texts[i].includes(word));
  const exact = holding(phrase);
  if (exact.length) {
    const bounded = new RegExp(`(?<!\\w)${RegExp.escape(phrase)}(?!\\w)`);
    const { true: whole = [], false: inside = [] } = Object.groupBy(
      exact,
      (i) => `${bounded.test(texts[i])}`,
    );
    return [...whole, ...inside];
  }
  const scores = new Map<number, number>();
  for (const word of [...new Set(phrase.match(/[\p{L}\p{N}_]+/gu))].slice(0, MAX_WORDS)) {
    const found = holding(word);
    const weight = Math.log(1 + texts.length / found.length);
    for (const i of found) scores.set(i, (scores.get(i) ?? 0) + weight);
  }
  const ranked = [...scores].sort(([i, a], [j, b]) => b - a || i - j);
  return ranked.filter(([, score]) => score * 2 >= ranked[0][1]).map(([i]) => i);
}
