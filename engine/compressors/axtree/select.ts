import { indexesOf } from "../records/entry.ts";
import { queryWords } from "../signals.ts";
import type { Row } from "./rows.ts";

/** About 3,000 tokens. A longer page shows how each section opens. */
const PAGE_CHARS = 12_000;
/** More matches than this want a better query. */
export const MAX_MATCHES = 30;
/** What follows a matching heading, or lies in a matching group, is shown this far. */
const CONTEXT_CHARS = 400;
/** What a reader of any part of a page must know of. */
const URGENT = ["page", "note", "alert", "alertdialog", "dialog"];
const SECTIONS = ["heading", "main", "navigation", "banner", "contentinfo", "complementary"];

const has = ({ shown }: Row, roles: string[]) => shown.some(({ role }) => roles.includes(role));
const isControl = ({ shown }: Row) => shown.some(({ ref, role }) => ref && role !== "link");
const isUrgent = (row: Row) => has(row, URGENT) && row.text !== row.node.role;

/**
 * The candidates that a long page has room for: headings, every control but links, and as much
 * of each section's opening as fits.
 */
export function withinPage(rows: readonly Row[], candidates: number[]): Set<number> {
  const isFixed = (row: Row) => isUrgent(row) || has(row, SECTIONS) || isControl(row);
  const fixed = new Set(candidates.filter((index) => isFixed(rows[index])));
  const opens = rows.map((row) => has(row, SECTIONS));
  for (let allowance = PAGE_CHARS;; allowance = Math.floor(allowance * 0.8)) {
    let [inSection, total] = [0, 0];
    const kept = candidates.filter((index) => {
      const { length } = rows[index].text;
      if (opens[index]) inSection = 0;
      if (fixed.has(index)) return true;
      if (inSection >= allowance) return false;
      inSection += length;
      total += length;
      return true;
    });
    if (total <= PAGE_CHARS) return withParents(rows, kept);
  }
}

/** The rows with the most of a query's words. Whole words count for more, and the phrase most. */
export function matchesOf(rows: readonly Row[], query: string): number[] {
  const words = queryWords(query);
  const phrase = query.trim().toLowerCase();
  const scores = rows.map(({ shown, node }) => {
    if (node.role === "page") return 0;
    const text = shown.map(({ role, name, ref = "", facts }) =>
      `${ref || role === "heading" ? role : ""} ${name} ${ref} ${facts}`
    ).join(" ").toLowerCase();
    const found = words.filter((word) => text.includes(word));
    const isPhrase = text.includes(phrase);
    if (found.length === 0) return Number(isPhrase);
    const own = new Set(queryWords(text));
    const isWhole = found.every((word) => own.has(word));
    return 4 * found.length + (isWhole ? 2 : 0) + Number(isPhrase && isWhole);
  });
  const best = scores.reduce((a, b) => Math.max(a, b), 1);
  return indexesOf(scores, (score) => score === best);
}

/** Matches, with their table's header and what they introduce. */
export function withContext(rows: readonly Row[], matches: number[]): Set<number> {
  const kept = indexesOf(rows, isUrgent);
  for (const match of matches) {
    const { node, parent = 0 } = rows[match];
    kept.push(match, ...introducedBy(rows, match));
    if (node.role === "row") kept.push(parent + 1 + Number(!has(rows[parent + 1], ["row"])));
  }
  return new Set(kept.filter((index) => rows[index]));
}

/** The rows that say where a row is: its named groups and, for plain text, its heading. */
export function placeOf(rows: readonly Row[], index: number): number[] {
  const place: number[] = [];
  for (let at = rows[index].parent; at; at = rows[at].parent) {
    if (rows[at].shown.some(({ name }) => name)) place.push(at);
  }
  if (!isControl(rows[index]) && !has(rows[index], ["heading", "row"])) {
    let at = index;
    while (at > 0 && !has(rows[at], SECTIONS)) at--;
    if (has(rows[at], ["heading"]) && !place.includes(at)) place.push(at);
  }
  return place.sort((a, b) => a - b);
}

/** The start of a heading's section or of a group, or the value after a term or label. */
function introducedBy(rows: readonly Row[], at: number): number[] {
  const { node, depth, text } = rows[at];
  const isLabel = node.role === "term" || text.endsWith(':"');
  const found: number[] = [];
  for (let next = at + 1, chars = 0; next < rows.length && chars < CONTEXT_CHARS; next++) {
    const inSection = node.role === "heading" && !has(rows[next], SECTIONS);
    if (!(inSection || rows[next].depth > depth || (isLabel && next === at + 1))) break;
    found.push(next);
    chars += rows[next].text.length;
  }
  return found;
}

function withParents(
  rows: readonly Row[],
  indexes: number[],
): Set<number> {
  const kept = new Set(indexes);
  for (const index of indexes) {
    for (let at = rows[index].parent; at !== undefined && !kept.has(at); at = rows[at].parent) {
      kept.add(at);
    }
  }
  return kept;
}
