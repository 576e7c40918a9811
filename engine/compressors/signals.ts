const TROUBLE_WORDS = "errors?|err|fail(?:s|ed|ures?|ing)?|fatal|panic(?:ked)?|critical|severe|" +
  "warn(?:ings?)?|exceptions?|traceback|denied|refused|rejected|forbidden|unauthori[sz]ed|" +
  "timed out|abort(?:ed)?|killed|crash(?:ed)?|corrupt(?:ed)?|unable to|cannot|can't|could not|" +
  "not found|no such|unreachable|unhealthy|(?:un)?expect(?:ed|ing)|out of memory|deadlock|" +
  "segmentation fault";
/** `"error": null` and `failed=0` report no trouble. */
const NOTHING = String.raw`"?\s?[:=]\s?(?:null|false|none|0(?![.\dx])|\[\]|\{\}|"")`;
const TROUBLE = new RegExp(String.raw`\b(?:${TROUBLE_WORDS})\b(?<!\b0 \w+)(?!${NOTHING})`, "i");
/** Exception classes, failing HTTP statuses, numeric log levels from warning up, exit codes. */
const TROUBLE_CODE = new RegExp(
  String.raw`[a-z](?:Error|Exception)\b(?!${NOTHING})|` +
    String.raw`(?:HTTP/[\d.]{1,3}"?|[sS]tatus(?:_?[cC]ode)?"?[:=]?) ?[45]\d\d\b|` +
    String.raw`"level": ?[456]0\b|[eE]xit(?:ed with)? (?:code|status):? [1-9]`,
);
const NUMBERED = /(?<![A-Za-z\d])[A-Za-z]*\d[A-Za-z\d]*/g;

/**
 * Moments that start as numbered lines do: `10:42`, `2026-03-01`, `01-Mar-2026 10:42`, a date or an
 * epoch in digits alone, and a date after Redis's `1:M`.
 */
export const STARTS_WITH_MOMENT =
  /^(?:\d\d?:\d\d\b|\d{4}-\d\d-\d\d|\d\d-\w{2,3}(?:-\d{2,4})?[ T_]\d\d:|\d{8}|\d+:[A-Z] \d\d [A-Z][a-z]{2} \d{4} )/;

/** The words by which a text reports an error or a warning, if it does. */
export function troubleIn(text: string): string | undefined {
  if (text === "") return undefined;
  return (TROUBLE.exec(text) ?? TROUBLE_CODE.exec(text))?.[0];
}

/** A text with `*` for each run of letters and digits that has a digit: ids, times and counts. */
export function masked(text: string): string {
  return text.replace(NUMBERED, "*");
}

/** One pattern for several that have no flags. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** The distinct words of a query, in lower case. */
export function queryWords(query?: string): string[] {
  // Most calls have no query, and are spared the making of a pattern for every script.
  if (!query) return [];
  return [...new Set(query.toLowerCase().match(/[\p{L}\p{N}_]+/gu))];
}

/** Whether a text has one of a query's words, in any case. */
export function mentions(text: string, words: readonly string[]): boolean {
  if (words.length === 0) return false;
  const lower = text.toLowerCase();
  return words.some((word) => lower.includes(word));
}

/** At most `length` characters of a text, then `…` if there were more. Surrogate pairs stay whole. */
export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}
