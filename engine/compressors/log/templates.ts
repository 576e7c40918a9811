import { indexesOf } from "../records/entry.ts";

/** The wording that some lines share. */
export interface Template {
  /** The words of its first line. */
  words: string[];
  /** Whether its lines differ at each word. */
  varies: boolean[];
}

/** A line split into words, with the template that it fits. */
export interface Fitted {
  words: string[];
  template: Template;
}

interface Wording {
  /** The words, with `*` for each that has a digit. */
  pattern: string[];
  /** The words of its first line. */
  words: string[];
  template?: Template;
}

/** So many similar wordings are one message with names in it. Fewer are different messages. */
const MIN_VARIANTS = 8;
/** Wordings are similar if they share this much of their fixed words. */
const MIN_SHARED = 0.5;
/** A wording is compared with this many recent families, which keeps the search linear. */
const MAX_CANDIDATES = 12;
/** The rest of a longer line is one word, so that a huge line is not a million columns. */
const MAX_WORDS = 64;
const FIRST_WORDS = new RegExp(String.raw`^(?:\S+\s+){${MAX_WORDS}}`);
const DIGIT = /\d/;
/** The start of a `key=value` word. */
export const KEY = /^[A-Za-z_][\w.-]{0,40}=/;

/** Finds the templates of lines: words with digits vary, and so do words seen to take many forms. */
export function fitTemplates(lines: readonly string[], variable = DIGIT): Fitted[] {
  const wordings = new Map<string, Wording>();
  let last: Wording | undefined;
  const read = lines.map((line) => {
    const words = wordsOf(line);
    if (!last || !isWorded(words, last, variable)) {
      const pattern = words.map((word) => variable.test(word) ? "*" : word);
      last = wordings.getOrInsert(pattern.join(" "), { pattern, words });
    }
    // Where a word repeats, so does its string, and the new one is not kept.
    const first = last.words;
    return { words: words.map((word, at) => word === first[at] ? first[at] : word), wording: last };
  });
  const leaders = leadersOf(wordings.values());
  return read.map(({ words, wording }) => {
    const leader = leaders.get(wording) ?? wording;
    const template = leader.template ??= { words, varies: words.map(() => false) };
    for (let at = 0; at < words.length; at++) {
      template.varies[at] ||= words[at] !== template.words[at];
    }
    return { words, template };
  });
}

function isWorded(words: string[], { pattern }: Wording, variable: RegExp): boolean {
  return words.length === pattern.length &&
    words.every((word, at) => word === pattern[at] || (pattern[at] === "*" && variable.test(word)));
}

function wordsOf(line: string): string[] {
  const text = line.trim(), words = text.split(/\s+/, MAX_WORDS + 1);
  if (words.length > MAX_WORDS) {
    words[MAX_WORDS] = text.replace(FIRST_WORDS, "").replace(/\s{2,}|[^\S ]/g, " ");
  }
  return words;
}

/** For each wording in a large family of similar ones, the family's first. */
function leadersOf(wordings: Iterable<Wording>): Map<Wording, Wording> {
  const leaders = new Map<Wording, Wording>();
  for (const sameLength of Map.groupBy(wordings, ({ pattern }) => pattern.length).values()) {
    const families: Wording[][] = [];
    for (const wording of sameLength) {
      const family = families.slice(-MAX_CANDIDATES)
        .find(([first]) => similar(first.pattern, wording.pattern));
      if (family) family.push(wording);
      else families.push([wording]);
    }
    for (const family of families.filter(({ length }) => length >= MIN_VARIANTS)) {
      for (const wording of family) leaders.set(wording, family[0]);
    }
  }
  return leaders;
}

function similar(a: string[], b: string[]): boolean {
  let [fixed, shared] = [0, 0];
  for (let at = 0; at < a.length; at++) {
    if (a[at] === "*" && b[at] === "*") continue;
    fixed++;
    if (a[at] === b[at]) shared++;
  }
  return shared >= fixed * MIN_SHARED;
}

/** Where a template varies: the word's position, a column name, and its `key=` if any. */
export function slotsOf({ words, varies }: Template): { at: number; name: string; key: string }[] {
  const names = new Set<string>();
  return indexesOf(varies, Boolean).map((at) => {
    const key = KEY.exec(words[at])?.[0] ?? "";
    const before = varies[at - 1] ? "" : /^([a-z_]+):$/.exec(words[at - 1] ?? "")?.[1];
    const took = /^\(?[\d.]+(?:ms|s)\)?,?$/.test(words[at]) ? "time" : "";
    const wanted = key.slice(0, -1) || before || took;
    const name = wanted && !names.has(wanted) ? wanted : `#${at}`;
    names.add(name);
    return { at, name, key };
  });
}
