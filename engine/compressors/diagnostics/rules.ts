import type { CompressorOptions } from "../compressor.ts";
import { masked, mentions, queryWords, troubleIn } from "../signals.ts";
import type { Finding } from "./findings.ts";

/** Where tools put a rule's name: a code near the start, brackets, or a dashed last word. */
const RULES = [
  /^.{0,20}?\b([A-Z]{1,5}\d{3,5})\b/,
  /[[(]([-\w/@=+.]{3,60})[\])]$/,
  /^.{0,20}?\[([-\w/]{3,60})\]/,
  /^(?:. )?([\w-]{1,40}(?:\/[\w/-]{1,60}|\([\w-]{1,60}\)))/,
  /^(?:warning|info) .* ([@\w]{1,40}[-/][-\w/]{1,60})$/,
];
const ERROR =
  /^.{0,12}?\b(?:error|fatal)\b|^(?:[×✖xeEF]:? |[EF]\d{4}\b)|\(error\)|\b(?:undefined|syntax)\b/i;
const MILD = /^.{0,12}?\b(?:warn(?:ing)?|note|info|hint|style)\b|^(?:[⚠!wWCR]:? )/i;
const QUOTED = /‘[^’]{0,200}’|'[^']{0,200}'|`[^`]{0,200}`|"[^"]{0,200}"/g;
/** A rule is common past this many findings and this share of them all. Others are rare. */
const COMMON = { count: 8, share: 0.04 };
/** In a common rule, a wording is odd if this few have it, and this few wordings are like that. */
const ODD = { findings: 2, wordings: 3 };

/** Whether a finding stops the build. One with no severity and no rule is a compiler's error. */
export function isError({ message, details }: Finding): boolean {
  if (MILD.test(message)) return false;
  return ERROR.test(message) || /^[×✖] /.test(details[0] ?? "") || ruleIn(message) === undefined;
}

/**
 * The findings that only repeat a common rule, each with the rule's name. No error is among them,
 * nor a rule's first finding, its odd wordings, or a match for the query.
 */
export function repeatsAmong(
  findings: readonly Finding[],
  { query }: CompressorOptions,
): Map<Finding, string> {
  const words = queryWords(query);
  const repeats = new Map<Finding, string>();
  const mild = Map.groupBy(findings.filter((each) => !isError(each)), ({ message }) => message);
  for (const [rule, messages] of Map.groupBy(mild.keys(), (m) => ruleIn(m) ?? wordingOf(m))) {
    const having = (some: string[]) => some.flatMap((message) => mild.get(message)!);
    const group = having(messages);
    if (group.length <= Math.max(COMMON.count, findings.length * COMMON.share)) continue;
    const odd = [...Map.groupBy(messages, wordingOf).values()].map(having)
      .filter(({ length }) => length <= ODD.findings);
    const kept = new Set([group[0], ...(odd.length <= ODD.wordings ? odd.flat() : [])]);
    const usualDetails = troubleIn(group[0].details.join("\n"));
    for (const finding of group) {
      const { file, place, message } = finding;
      if (kept.has(finding) || mentions(`${file}:${place} ${message}`, words)) continue;
      if (troubleIn(finding.details.join("\n")) === usualDetails) repeats.set(finding, rule);
    }
  }
  return repeats;
}

function ruleIn(message: string): string | undefined {
  for (const pattern of RULES) {
    const rule = pattern.exec(message)?.[1];
    if (rule) return rule;
  }
}

function wordingOf(message: string): string {
  return masked(message.replace(QUOTED, "*"));
}
