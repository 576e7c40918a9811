import type { CompressorOptions } from "../compressor.ts";
import { masked, queryWords, troubleIn } from "../signals.ts";
import { aFew } from "./classes.ts";
import { isProse } from "./columns.ts";
import { byTemplate, type Column, columnsOf, type Entry, indexesOf } from "./entry.ts";
import { measuresIn } from "./numbers.ts";
import * as odd from "./oddities.ts";

/** Differently worded errors shown for one template and one error word. Gaps count the rest. */
const MAX_ERROR_WORDINGS = 20;
/** Only the start of a long error decides whether it repeats another. */
const WORDING_CHARS = 400;
/** Oddities may add a tenth of the entries, within these bounds, so that a view stays short. */
const ODDITIES = { share: 0.1, least: 6, most: 24 };
/** An oddity this surprising is shown even past that share, up to twice the upper bound. */
const STRIKING = 30;
/** A word that more entries than this have picks none out on its own. */
const MAX_MATCHES = 50;

/**
 * The indexes of the entries worth showing: the ends, errors, the query's matches, an example of
 * each template, prose, and then rare values, odd schemas, outliers and extremes.
 * `columns` are those of all the entries, if the caller has them already.
 */
export function selectNotable(
  entries: readonly Entry[],
  { query, forAgent }: CompressorOptions = {},
  columns?: Column[],
): Set<number> {
  if (entries.length < odd.MIN_VALUES) return new Set(entries.keys());
  const kept = new Set([0, entries.length - 1]);
  const keep = (rows: number[]) => rows.forEach((row) => kept.add(row));
  keep(matches(entries, queryWords(query)));
  const oddities: odd.Oddity[][] = [];
  for (const [template, group] of byTemplate(entries)) {
    keep(group.length <= 2 ? group : [group[0]]);
    keep(errors(entries, group));
    const known = group.length === entries.length ? columns : undefined;
    for (const column of known ?? columnsOf(entries, group)) {
      const rare = column.rows.length < odd.MIN_VALUES;
      if ((forAgent || (rare && group.length >= odd.MIN_VALUES)) && isProse(column)) {
        keep(column.rows.filter((_, index) => !/^(?:null)?$/.test(column.values[index])));
      }
      if (group.length >= odd.MIN_VALUES) oddities.push(odd.oddPresence(column, group));
      if (rare) continue;
      const numbers = measuresIn(column);
      oddities.push(odd.rareValues(column, numbers !== undefined));
      if (numbers) oddities.push(odd.outliers(column, numbers));
      if (numbers && template === undefined) oddities.push(odd.extremes(column, numbers));
    }
  }
  const { share, least, most } = ODDITIES;
  const usual = kept.size + Math.min(most, Math.max(least, entries.length * share));
  const utmost = kept.size + 2 * most;
  for (const { rows, surprise } of oddities.flat().sort(odd.bySurprise)) {
    if (kept.size < (surprise >= STRIKING ? utmost : usual)) keep(rows);
  }
  return kept;
}

/** A few of each error. Where one is worded in very many ways, the rarest wordings. */
function errors(entries: readonly Entry[], group: number[]): number[] {
  const wording = (row: number) => masked(entries[row].text.slice(0, WORDING_CHARS));
  const troubleAt = (row: number) => troubleIn(entries[row].text);
  return [...Map.groupBy(group.filter(troubleAt), troubleAt).values()].flatMap((rows) =>
    [...Map.groupBy(rows, wording).values()]
      .sort((a, b) => a.length - b.length)
      .slice(0, MAX_ERROR_WORDINGS)
      .flatMap(aFew)
  );
}

/** Entries with a word of the query that few have, and those with all its words that occur. */
function matches(entries: readonly Entry[], words: string[]): number[] {
  if (words.length === 0) return [];
  const texts = entries.map(({ text }) => text.toLowerCase());
  const having = (wanted: string[]) =>
    indexesOf(texts, (text) => wanted.every((word) => text.includes(word)));
  const byWord = words.map((word) => having([word]));
  const telling = byWord.filter((rows) => rows.length <= MAX_MATCHES).flat();
  const found = having(words.filter((_, index) => byWord[index].length > 0));
  return byWord.some((rows) => rows.length > 0) ? telling.concat(found) : [];
}
