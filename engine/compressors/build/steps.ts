import { anyOf, clipped, masked, troubleIn } from "../signals.ts";

/** What build tools put before a line: a level, a counter, a percentage, a stage, a task's name. */
const PREFIX =
  /^(?:\[INFO\] ?|\[ {0,3}\d+(?:%|\/\d+)\] |\(\d+\/\d+\) |#\d+ (?:\d+\.\d+ )?|\[[\w:-]{1,40}\] |make(?:\[\d+\])?: |go: |-- |=+> |➤ YN0000: . )?\s{0,12}(?:[-+•] (?=[A-Z]))?/;
const VERBS = "compiling|building|checking|downloading|downloaded|fetching|collecting|installing|" +
  "unpacking|preparing|selecting|setting up|processing|looking in|resolving|extracting|linking|" +
  "generating|copying|creating|adding|entering|leaving|detecting|looking for|performing test|" +
  "check for|scanning|consolidate|built target|using cached|obtaining|getting|reading|pouring|" +
  "requirement already satisfied|transferring|exporting|writing|byte-compiling|documenting|" +
  "fresh|pulling|transforming|rendering|restored|running (?:build|install|egg|bdist)\\w*";
/** Each form of a routine step has one group, which names the step in a gap. */
const VERB_STEP = new RegExp(String.raw`^(${VERBS})(?: |\.\.\.|: )(?!.*[;{,]$)`, "i");
const OTHER_STEP = anyOf(
  /^(Get|Hit):\d+ /,
  /^\((Reading database) /,
  /^(npm (?:http|timing|verb|verbose|sill|silly|info run)) /,
  /^(Progress)(?: \(\d+\))?: /,
  /^> (Task) :/,
  /^(CC|CXX|LD|AR|AS|CCLD|CXXLD|GEN|INSTALL|HOSTCC|RANLIB) {1,8}(?:\[M\] +)?\S+$/,
  /^(?:cd \S+ && |libtool: \w+: +)?(?:\/\S{1,80}\/)?(?:[\w-]{1,40}-)?(g?cc|[gc]\+\+|clang\+{0,2}|ld|ar|ranlib|javac|rustc|libtool|cmake|g?make)(?:-\d+)? +(?:-\w|[cqr]{2})/,
  /^(?:[0-9a-f]{12}: )(Pull|Waiting|Verifying|Download|Already|Extracting)/,
);
/** Forms that are routine only behind a build tool's prefix. */
const PREFIXED_STEPS = /^(DONE|CACHED|sha256|resolve|naming|unpacking)\b|^-{3}|^$/;
const BAR = /^[━╸╺█]{8}/;
/** Names, paths and flags, in which `error` is no error. */
const NAMES = /(?<!\S)(?:-\w|\S{0,200}?\w[-/_@.]\w)\S*/g;
const BAD_NEWS =
  /\b(?:GET|PUT|POST) [45]\d\d\b|deprecat|vulnerab|conflict|missing|incompatible|retrying|yanked|✗|✖/i;
/** A compiler's command line may be this long. Nothing routine is longer. */
const MAX_STEP_CHARS = 8000;
const PATTERN_CHARS = 40;

/** What a line that reports a routine step is counted as, if it is one and went well. */
export function stepIn(line: string): string | undefined {
  if (line.length > MAX_STEP_CHARS) return undefined;
  const prefix = PREFIX.exec(line)![0];
  const label = labelOf(line.slice(prefix.length), prefix);
  return label && !isBadNews(line) ? label : undefined;
}

function labelOf(text: string, prefix: string): string | undefined {
  const step = VERB_STEP.exec(text) ?? OTHER_STEP.exec(text);
  if (step) return step.findLast(Boolean);
  if (BAR.test(text)) return "progress bar";
  const match = /^(?:#\d|\[INFO)/.test(prefix) && PREFIXED_STEPS.exec(text);
  return match ? match[1] ?? "divider" : undefined;
}

/** Whether a line reports trouble in its own words, rather than in the name of a package. */
export function isBadNews(line: string): boolean {
  const says = (text: string) => troubleIn(text) !== undefined || BAD_NEWS.test(text);
  return says(line) && (line.length > MAX_STEP_CHARS || says(line.replace(NAMES, "*")));
}

/** A line's wording without its names and numbers, by which an unknown tool's steps are alike. */
export function patternOf(line: string): string {
  const words = masked(line.slice(0, MAX_STEP_CHARS).replace(NAMES, "*")).trim();
  return words.replace(/\*(?:[\s.]*\*)+/g, "*").replace(/\s+/g, " ");
}

/** How a gap quotes a pattern. */
export function quoted(pattern: string): string {
  return `"${clipped(pattern, PATTERN_CHARS)}"`;
}
