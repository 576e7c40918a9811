import { anyOf } from "../signals.ts";

/** Lines that tell a language. A line may count for several, and the first of equals wins. */
const TELLS = Object.entries({
  javascript: [
    /^(?:export|declare) (?:default|const|let|class|async|function|interface|type|enum|[{*])/,
    /^import (?:type |.* from ["']|["'].*;$|\{)|^\} from ["']|\brequire\(["']|^module\.exports/,
    /^\s*(?:const|let|var) (?:[\w$]+(?:: .+)? = |[{[])|^\s*(?:async )?function\*? ?[\w$]* ?[(<](?!.*\$\w)/,
    /\) => |[\w)] [=!]== [^$]|^\s*this\.[#\w]|^interface \w+.* \{$|^type \w+(?:<.*>)? =|^#!.*node/,
    /^\s*(?:readonly )?\w+\??: (?:string|number|boolean)\b.*;$|\): (?:void|string|Promise<)/,
  ],
  python: [
    /^\s*(?:async )?def \w+[([](?:.*:(?: +#.*)?$|.*,$|$)|^\s*class \w+(?:\(.*\))?:$|^#!.*python/,
    /^from [\w.]+ import |^import [\w.]+(?: as \w+)?$|^\s*self\.\w+ = [^;]*$/,
    /^\s*(?:if|elif|for|while|with|except) .*:$/,
  ],
  go: [
    /^package \w+$|^func [\w(]|^(?:import|const|var) \($|^import "|^type \w+ (?:struct|interface)/,
    /\w := |\berr != nil/,
  ],
  rust: [
    /^\s*(?:pub(?:\(\w+\))? )?(?:(?:async|const|unsafe) )*fn \w|^\s*(?:pub )?use \w+::|^\s*#!?\[\w/,
    /^\s*(?:impl[ <]|pub (?:struct|enum|trait|mod|const|type) |let (?:mut |\w+ = .*;$)|pub \w+: |mod \w+;)/,
  ],
  cpp: [
    /^# *(?:include *[<"]|define \w|ifn?def \w|endif\b|pragma once)|^\s*(?:typedef |template ?<)/,
    /^(?:static |extern |inline |const |unsigned )*(?:void|int|char|struct \w+|\w+_t)\b[ *]+\w/,
    /\bstd::\w+[< ]|^\s*(?:public|private|protected):$|(?:^|[^$\w])\w+->\w.*;$|\bNULL\b.*[;{)]$/,
  ],
  java: [
    /^package [\w.]+;|^import (?:static )?[\w.*]+;|^\s*@Override|\) throws \w|\bstatic final /,
    /^\s*(?:public|private|protected) (?!function|readonly)[\w<>[\], .?]+ \w+(?:[(;]| [={])/,
  ],
  "c-sharp": [
    /^using (?:static )?[A-Z][\w.]*;|^namespace [A-Z][\w.]*;?$|\{ get;|^\s*(?:#region|\[[A-Z]\w+.*\]$)/,
    /^\s*(?:public|private|protected|internal) (?!function)[\w<>[\], .?]+ (?:[A-Z_]\w*)(?:[(;]| [={:]|$)/,
  ],
  php: [
    /^<\?php|^(?:namespace|use) \w+\\|\$this->|^\s*(?:\w+ )*function &?\w+\(.*\$\w/,
    /^\s*(?:public|private|protected) (?:static )?(?:function |\$)|^\s*\$\w+ = .*;$/,
  ],
  ruby: [
    /^\s*def (?:self\.)?\w+[?!=]?(?:\(.*\))?$|^\s*end$|^require(?:_relative)? ["']|^#!.*ruby/,
    /^\s*(?:module [A-Z][\w:]*$|class [\w:]+ < |attr_\w+ :)| do(?: \|.*\|)$/,
  ],
  bash: [
    /^#!.*\b(?:ba|z|da)?sh\b|^\s*(?:fi|done|esac)$|; (?:then|do)$|^(?:function )?[\w-]+ ?\(\) ?\{?$/,
    /^\s*(?:local \w+(?:=|$)|set -[eux]|echo ["$])/,
  ],
  powershell: [
    /^\s*function \w+-\w|^\s*\[(?:CmdletBinding|Parameter)\(|^\s*[Pp]aram ?\(|\$\w+ -(?:eq|ne) /,
    /\b(?:Get|Set|New|Write|Test|Remove)-[A-Z]\w+ |^\s*\$[\w:]+ = .*[^;]$/,
  ],
  css: [
    /^\s+(?:color|background|margin|padding|border|font|display|width|height|text)[a-z-]*: .*;$/,
    /^\s+--[\w-]+: .*;$|^@(?:media|import|keyframes|font-face)\b|^[.#][a-z][^(=]* \{$/,
  ],
  // Perl, then Kotlin, Swift and Scala, then Lua: source code, but with no grammar here.
  other: [
    /^\s*(?:my|our) [$@%(]|^\s*sub \w+|^use (?:strict|warnings|[A-Z][\w:]*)\b(?!\\).*;|^package \w+::|\$self->/,
    /^\s*(?:\w+ )*(?:fun [\w<]|val \w+(?::| =)|func \w.*(?:\w: |-> ))|^\s*guard .* else/,
    /^\s*local (?:function |\w+ = )|^\s*(?:else)?if [^;]* then$/,
  ],
}).map(([language, tells]) => ({ language, tell: anyOf(...tells) }));

const TYPED =
  /[\w)?]: (?:string|number|boolean|void|any|unknown|[A-Z]\w*<)|^(?:export |declare )*(?:interface|type|enum) \w|^import type |\): [A-Z]\w*(?:\[\])? [{=]|[(,] ?\w+\??: [A-Z]\w*[,)]/m;
const JSX = /<\/[A-Za-z.]*>|\/>$/m;

const COMMENT = /^\s*(?:\/\/|#(?: |#|$)(?! *(?:include|define|if|endif))|\*(?: |\/|$))/;
const BLOCK_OPENER = /^\s*(?:\/\*|<#|=begin|[rub]?"""|[rub]?''')/;
const BLOCK_CLOSERS: Record<string, string> = { "/*": "*/", "<#": "#>", "=begin": "=end" };
/** A first line that only a source file has. */
const OPENING = /^(?:#! ?\/|package [\w.]+;?$|#include [<"]|from [\w.]+ import \S)/;
/** Code has a time only in a string or a comment, so a log is spared the tells, which are many. */
const TIME_FIRST = /^\[?\d{2,4}[-/]\d\d[-/]\d\d|^(?=[\w[])[^"'`=(#*;]{0,60}?\d\d:\d\d:\d\d/;
const CODE_LIKE =
  /[;{}()[\],:\\]$| [-+|:]?= |\w\(|^\s*[\w.$]+=| \$\w|^#|^\s*(?:return|else|break|pass|raise|@\w+)\b|[;,{] +(?:#|\/[/*])/;
/** A shell's commands have these too, but no other code has little else. Logs often do. */
const PAIR = /\w=/;
/** Output that quotes code: diffs, Markdown, search hits, diagnostics, traces and numbered lines. */
const QUOTING = new RegExp(
  String.raw`^(?:diff --git |@@ -\d|${"```"}|Traceback \(|[\w./@-]+\.\w+[:(-]\d+[:,-]|\d+[:-]\s|` +
    String
      .raw`Found \d+ match|\s*\d+(?:\t|→| +[|│])|\s+at .*:\d+\)?$|\s*--> |E {3}|={5,} \w|goroutine \d)`,
);

/** Lines of code that are looked at, and how far to look for them past comments. */
const SAMPLE = { lines: 80, within: 1500, chars: 160 };
/** The share of lines without the punctuation of code: in all, and telling no language either. */
const MAX_UNLIKE = { all: 0.7, untold: 0.4 };
/** Past this share of lines with no sign of code but a pair, a text is a shell's or no code. */
const MAX_BARE = 0.9;
/** One telling line may be chance. */
const MIN_TELLING = 2;

/** The language of a text that is source code. C counts as C++, and TypeScript as JavaScript. */
export function languageOf(lines: readonly string[]): string | undefined {
  const sample = codeSample(lines);
  const first = sample[0] ?? "<";
  if (first.startsWith("<")) return first.startsWith("<?php") ? "php" : undefined;
  if (TIME_FIRST.test(first) && TIME_FIRST.test(sample.at(-1)!)) return undefined;
  const opensAsCode = OPENING.test(first);
  if (!opensAsCode && sample.some((line) => QUOTING.test(line))) return undefined;
  const bare = opensAsCode ? [] : sample.filter((line) => !CODE_LIKE.test(line));
  const unlike = bare.filter((line) => !PAIR.test(line));
  if (unlike.length > sample.length * MAX_UNLIKE.all) return undefined;
  const [best] = TELLS
    .filter(({ language }) => language === "bash" || bare.length <= sample.length * MAX_BARE)
    .map((each) => ({ ...each, count: sample.filter((line) => each.tell.test(line)).length }))
    .sort((a, b) => b.count - a.count);
  if (best.count < MIN_TELLING) return opensAsCode ? "other" : undefined;
  const untold = unlike.filter((line) => !best.tell.test(line));
  return untold.length <= sample.length * MAX_UNLIKE.untold ? best.language : undefined;
}

/** The tree-sitter grammar for a text, if it is source code in a language that has one. */
export function grammarOf(lines: readonly string[]): string | undefined {
  const language = languageOf(lines);
  if (language !== "javascript") return language === "other" ? undefined : language;
  const text = codeSample(lines, SAMPLE.within).join("\n");
  if (!TYPED.test(text)) return "javascript";
  return JSX.test(text) ? "tsx" : "typescript";
}

/** The first lines that are not blank, comments or docstrings. */
function codeSample(lines: readonly string[], count = SAMPLE.lines): string[] {
  const sample: string[] = [];
  let closer: string | undefined;
  for (const whole of lines.slice(0, SAMPLE.within)) {
    const line = whole.slice(0, SAMPLE.chars).trimEnd();
    const opener = closer ? undefined : BLOCK_OPENER.exec(line)?.[0];
    if (opener) closer = BLOCK_CLOSERS[opener.trim()] ?? opener.slice(-3);
    if (closer) closer = whole.includes(closer, opener?.length) ? undefined : closer;
    else if (line && !COMMENT.test(line) && sample.push(line) === count) break;
  }
  return sample;
}
