import { anyOf } from "../signals.ts";

/** What one line says. `start` announces a test and `group` a file or class; `suite` passed whole. */
export type Kind = "pass" | "suite" | "start" | "group" | "build" | "verdict" | "summary" | "other";

/** A longer line is a test's output, not its name. */
export const MAX_LINE_CHARS = 500;

/** Totals, as the runners word them. */
const SUMMARY = anyOf(
  /^[\s=#ℹ]*(?:(?:Tests?|Test (?:Suites|Files)|Suites):? +|(?:ok|FAILED) \| )?\d+ (?:pass(?:ed|ing)?|fail(?:ed|ing)?)(?:$|,| [(|]| in \d)/,
  /^(?:[#ℹ] (?:pass|fail) +\d+$|test result: |Ran \d+ tests? |Files=\d+, Tests=|\d+% tests passed)/,
  /^\s*\d+ (?:examples?|tests?|runs?|specs?|scenarios?)(?:,| completed,| \() ?\d+ \w/,
  /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$/,
  /^\s*(?:(?:Passed|Failed)! +- Failed:|Total tests: \d|Tests: \d+, Assertions|OK \(\d+ tests?|Executed \d+ )/,
  /^\[ +(?:PASSED|FAILED) +\] \d+ tests?|^test cases: +\d|^\s*Summary \[.*\] \d+ tests? run/,
  /^(?:Tests?|Results?|Total|Summary):? +\d+ .*\b(?:passed|failed)\b|^\d+(?: of |\/)\d+ tests? (?:passed|failed)/,
);
/** Lines that only a test runner prints, whatever the outcome. */
const RUNNER = anyOf(
  /^\s*(?:=== RUN |--- (?:PASS|FAIL|SKIP): |\((?:pass|fail|skip)\) |(?:not )?ok \d+ |\[ +(?:RUN|OK|FAILED) +\] )/,
  /^(?:ok +|FAIL)\t\S|^ ?(?:PASS|FAIL) +\S+\.\w+\b|^test \S.* \.\.\. \w|^\w+ \([\w.]+\) \.\.\. \w/,
  /^\S+::\S.* (?:PASSED|FAILED)\b|^(?:PASSED|FAILED|ERROR) \S+::|^=+ (?:test session starts|FAILURES) =+$/,
  /^\s+[✓✔✕×] .*\d ?m?s\)?$|^ *\d+\/\d+ Test +#|^\S+ > .* (?:PASSED|FAILED)$|^\[\w+\] Tests run: \d/,
);
/** Failures, skips and anything else that is no plain pass, by the marks that lead or end a line. */
const VERDICT = anyOf(
  /^\s*(?:[✕✗✘✖×❌↓○﹣] |not ok\b|--- (?:FAIL|SKIP)|\((?:fail|skip|todo)\)|\[? *(?:FAIL(?:ED)?|SKIP(?:PED)?|X(?:FAIL|PASS))\b|ERROR \S+::)/,
  /(?:\.\.\.|::\S+|\]) (?:FAIL(?:ED)?|ERROR|SKIPPED|X(?:FAIL|PASS)|skipped|ignored)\b|\*\*\*[A-Z]|^\?\s+\S+\s+\[no test/,
  / # (?:SKIP|TODO|skip|todo)\b|\b[1-9]\d* (?:skipped|todo|failed|flaky)\b|\bcoverage: \d|\[no tests to run\]|\bretry x?#?\d/,
);
const PASS = anyOf(
  /^\s*(?:[✓✔√✅☑]\ufe0f? |--- PASS: |\(pass\) |ok \d+\b|Passed \S.* \[.*s\]$|Test (?:[cC]ase )?.* passed (?:\(|after ))/,
  /^\s*(?:\[ *(?:OK|PASS(?:ED)?|ok|pass) *\] |PASS(?:ED)?:? +\S|\[gw\d+\] .*PASSED )/,
  /[^\s:] +PASSED(?: +\[ *[\d/]+%?\])?$/,
  /\.\. *(?:ok|OK|PASS|Passed|passed)(?: +\(?[\d.]+ ?(?:[mµn]?s|sec)\)?)?$|:PASS$|\| PASS \|$|\S +\[(?:OK|PASS)\]$/,
  /^ *\d+\/\d+ \S.* OK +[\d.]+s$|─ .* ✔$|^\S+#\S.* = [\d.]+ s = \.$/,
);
const SUITE = anyOf(
  /^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))$|^ ?PASS +(?:\S+ )?\S+\.\w+(?: \(.*\))?$|^ *✓ .*\(\d+ tests?\)/,
  /^(?:\[INFO\] )?Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time /,
);
const START = anyOf(
  /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |# Subtest: |\[ RUN +\] |Start +\d+: |Test [cC]ase .* started)/,
  /^running \d+ tests?\b|^\[-{10}\] \d+ tests? from |^\s+1\.\.\d+$/,
);
const GROUP = anyOf(
  /^(?:\[INFO\] )?Running [\w.$]+$|^\s+(?:Running (?:unittests )?\S+\.rs \(|Doc-tests )/,
  /^\S+[._](?:test|spec)\.\w+:$|^test\w+ \(\w+\.[\w.]+\)$/,
);
/** A line of a diff or of a failure's message, which may end as a passing test's line does. */
const VALUE = /^\s*(?:[+>-] |E {2}|\S+:\d+: |(?:expected|received|actual|got|want|left|right):)/i;
const BUILD = anyOf(
  /^\s+(?:Compiling|Download(?:ing|ed)|Fresh|Checking) \S+ v\d|^go: downloading |^> Task \S+(?: UP-TO-DATE| NO-SOURCE)?$/,
  /^\[INFO\](?: *$| -{3}| (?:Download|Copying|Compiling|Using|skip non|Scanning|Nothing to|Changes|Recompiling))/,
  /^Download(?:ing|ed) from \S+: |^\[ *\d+%\] (?:Building|Built|Linking) /,
);

/** What a line says. Where two readings fit, the one that keeps the line wins. */
export function kindOf(line: string): Kind {
  if (line === "" || line.length > MAX_LINE_CHARS) return "other";
  if (START.test(line)) return "start";
  if (GROUP.test(line)) return "group";
  if (SUMMARY.test(line)) return "summary";
  if (VERDICT.test(line)) return "verdict";
  if (SUITE.test(line)) return "suite";
  if (PASS.test(line)) return VALUE.test(line) ? "other" : "pass";
  return BUILD.test(line) ? "build" : "other";
}

/** This many lines in a runner's own form show a run whose summary was cut off. */
const MIN_RUNNER_LINES = 3;
/** Any tool may print ticks. So many of them, beside a count of tests, come from a runner. */
const MIN_PASSES = 8;
/** A wrapper or a coverage table may follow the summary, but more is something else's output. */
const CLOSING_LINES = 40;
const COUNT = /\b\d+ (?:tests?|passed|failed|failures?)\b|\b(?:passed|failed|tests):? +\d/i;

/** Whether a sample that ends as the text does comes from a test runner. */
export function isTestRun(sample: readonly string[]): boolean {
  const short = sample.filter((line) => line !== "" && line.length <= MAX_LINE_CHARS);
  const closing = short.slice(-CLOSING_LINES);
  return closing.some((line) => SUMMARY.test(line)) ||
    short.filter((line) => RUNNER.test(line) || SUMMARY.test(line)).length >= MIN_RUNNER_LINES ||
    (closing.some((line) => COUNT.test(line)) &&
      short.filter((line) => PASS.test(line)).length >= MIN_PASSES);
}
