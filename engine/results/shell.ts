/**
 * What a command line may print. This looks at words, not grammar, so that a reader is found
 * inside `bash -c`, `ssh`, `xargs` or a substitution too. A false alarm only costs a saving.
 */
export type Printed = "file" | "search" | "log" | "filtered" | "output";

/** Programs that print files when they start a pipeline, and narrow output when they follow one. */
const READERS = new Set(
  `cat tac bat batcat nl head tail sed awk gawk xxd hexdump base64 iconv zcat bzcat xzcat zstdcat
   gunzip grep egrep fgrep zgrep rg ast-grep jq yq xq xmllint diff sdiff colordiff difft
   gcat ghead gtail gsed ggrep get-content select-string select-object findstr`.split(/\s+/),
);
/** The same, but these are also common words, as in `gh pr` or `go fmt`: they count only first. */
const FIRST_WORD_READERS = new Set(
  "less more cut sort uniq column paste join comm tr fold fmt pr expand rev strings od dd ag ack type gc"
    .split(" "),
);

/** Subcommands and flags that print files, and inline scripts, which may print anything. */
const PRINTS_FILES = [
  /\bgit\b[^|;&\n]{0,200}\s(blame|annotate|cat-file|config|show( -\S+)* [^\s;|&]*:\S+)(\s|$)/,
  /\b(python[\d.]*|node|bun|deno|ruby|perl|php)\b[^|;&\n]{0,80}\s(-\w{0,2}[cepr]|--eval|eval|-)[\s'"]/,
  /\b(unzip\s+-[pc]|tar\s+-?\w*O|json\.tool|file:\/\/|raw\.githubusercontent|readFile|base64\s+(-[dD]|--decode))/,
  /<(?!\()/,
  // A script that calls any of the agent's tools but its shell.
  /\btools\.(?!exec_command|write_stdin)\w+\(/,
];

const PRINTS_DIFFS = /\bgit\b[^|;&\n]{0,200}\s(show|format-patch|-p|--patch|-L\S*)(\s|$)/;
/** Flags with which grep puts a path or a number in front of a file's lines, or prints only paths. */
const GREP_PREFIX = /^(-[a-zA-Z]*[nlLrRHc]|--(line-number|recursive|files|with-filename))/;
/** Words that only start another program. */
const LAUNCHER =
  /^(sudo|do|then|else|time|env|exec|xargs|(ba|z|da)?sh|cmd|powershell|pwsh|-.*|\/c|\w+=.*)$/;

/** Programs that print files' lines or names with something in front: hits, diffs and listings. */
const SEARCHES =
  /(?<![\w./-])([efz]?grep|rg|ag|ack|find|fd|ls|tree|diff|git (-C \S+ )?(show(?! [^\s;|&]*:)|log|status))(?![\w./-])/;

/** Flags with which a program narrows its own output. */
const NARROWS = /\s--(jq|query|template|format|pretty|fields|filter|grep|tail)\b|\s-o[ =]?jsonpath/;

const LOG_PATH = /(\.(log|out|err)(\.[\d-]+)?|[._-]log\.(txt|jsonl|ndjson))$/i;
const LOG_FOLDER = /(^|[\\/])logs?[\\/]/i, NO_EXTENSION = /[\\/][^.\\/]+$/;

/** Whether a file is named as a log is. */
export function isLogPath(path: string): boolean {
  return LOG_PATH.test(path) || (LOG_FOLDER.test(path) && NO_EXTENSION.test(path));
}

/** What `command` may print, erring towards a file. */
export function printedBy(command: string): Printed {
  if (PRINTS_FILES.some((pattern) => pattern.test(command))) return "file";
  let readsFiles = PRINTS_DIFFS.test(command);
  let printed: Printed = NARROWS.test(command) ? "filtered" : "output";
  let readsLog = false;
  for (const [, operator, stage] of command.matchAll(/(\|\||&&|[|;&\n()`]|^)([^|;&\n()`]*)/g)) {
    const words = stage.split(/[\s'"{}]+|\\n/).filter(Boolean);
    const first = words.findIndex((word) => !LAUNCHER.test(programOf(word)));
    const at = FIRST_WORD_READERS.has(programOf(words[first] ?? ""))
      ? first
      : words.findIndex((word) => READERS.has(programOf(word)));
    if (at < 0) continue;
    const files = words.slice(at + 1).filter((word) =>
      !/^(\d?>|[-+]|\d+$|\d+,[\d$]+p$)/.test(word)
    );
    const isOfLogs = files.length > 0 && files.every(isLogPath);
    if ((operator === "|" && at === 0) || (isOfLogs && /^(head|tail|sed)$/.test(words[at]))) {
      printed = "filtered";
    } else if (words[at] === "cat" && isOfLogs) readsLog = true;
    else if (/grep$/.test(words[at]) && !words.some((word) => GREP_PREFIX.test(word))) {
      return "file";
    } else if (SEARCHES.test(words[at])) readsFiles = true;
    else return "file";
  }
  if (readsFiles) return SEARCHES.test(command) ? "search" : "file";
  return readsLog && printed === "output" ? "log" : printed;
}

/** The command without a last `| head`, if that met one long line and so filtered nothing. */
export function withoutIdleCap(command: string, output: string): string {
  return output.trimEnd().includes("\n")
    ? command
    : command.replace(/\| *head( -n)?( -?([2-9]|\d\d+))? *$/, "");
}

function programOf(word: string): string {
  return word.toLowerCase().replace(/^.*[\\/]s?bin[\\/]|^\\|\.exe$/g, "");
}
