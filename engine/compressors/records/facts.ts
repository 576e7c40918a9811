import { counted } from "../gaps.ts";
import { troubleIn } from "../signals.ts";
import { distinctIn } from "./classes.ts";
import { type Column, columnsOf, type Entry, tally } from "./entry.ts";
import { extremesOf, isOrdered, measuresIn } from "./numbers.ts";

/** For fewer entries than this, facts about columns cost too much of what the gap saves. */
export const MIN_ENTRIES_FOR_FACTS = 12;
/** Facts about this many columns say what a gap holds. More would rebuild the table. */
const MAX_FACTS = 3;
const MAX_CATEGORIES = 4;
/** An overview is written once for a whole table, so it can afford more of both. */
const OVERVIEW = { facts: 6, categories: 8 };
const MAX_VALUE_CHARS = 24;

/** What left-out entries hold: `38 rows, state (30 × read, 8 × sent), bytes 12-2390`. */
export function describeEntries(
  entries: readonly Entry[],
  noun = "record",
  columns?: Column[],
): string {
  const facts = factsAbout(entries, MAX_FACTS, MAX_CATEGORIES, columns);
  return [counted(entries.length, noun), ...troubleFacts(entries), ...facts].join(", ");
}

/** How many of the entries have each error word, so that no gap hides a failure. */
export function troubleFacts(entries: readonly Entry[]): string[] {
  return tally(entries.map(({ text }) => troubleIn(text)))
    .map(([words, count]) => `${count} with "${wordOf(words)}"`);
}

/** A class name matches from the letter before `Error`, which is no part of the word. */
function wordOf(trouble: string): string {
  return trouble.replace(/^[a-z](?=E[rx])/, "").replaceAll('"', "");
}

/** Counts of categories and ranges of numbers, for the first columns with a name that vary. */
export function columnFacts(entries: readonly Entry[]): string[] {
  return factsAbout(entries, MAX_FACTS, MAX_CATEGORIES);
}

/** The same facts about a whole run, for a view whose gaps only count. */
export function overview(entries: readonly Entry[], columns?: Column[]): string[] {
  return factsAbout(entries, OVERVIEW.facts, OVERVIEW.categories, columns);
}

function factsAbout(
  entries: readonly Entry[],
  most: number,
  categories: number,
  columns?: Column[],
): string[] {
  const facts: string[] = [];
  if (entries.length < MIN_ENTRIES_FOR_FACTS) return facts;
  const isNamed = (name: string) => !name.startsWith("#");
  for (const column of columns ?? columnsOf(entries, undefined, isNamed)) {
    const fact = isNamed(column.name) && factAbout(column, categories);
    if (fact && facts.push(fact) === most) break;
  }
  return facts;
}

function factAbout(column: Column, categories: number): string | undefined {
  const { name, values } = column;
  const counts = (distinctIn(column) ?? []).toSorted((a, b) => b.count - a.count)
    .map(({ first, count }) => [values[first], count] as const);
  if (counts.length === 1) return undefined;
  const areFew = counts.length > 0 && counts.length <= categories;
  if (areFew && counts.every(([value]) => value.length <= MAX_VALUE_CHARS)) {
    return `${name} (${counts.map(([value, count]) => `${count} × ${value || '""'}`).join(", ")})`;
  }
  const numbers = measuresIn(column);
  if (!numbers || isOrdered(numbers)) return undefined;
  const [least, greatest] = extremesOf(numbers).map((index) => values[index].replace(/[,;]$/, ""));
  return `${name} ${least}${least.startsWith("-") ? " to " : "-"}${greatest}`;
}
