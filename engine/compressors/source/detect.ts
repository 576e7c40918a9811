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
    /^\s*(?:impl[ <]|pub (?:struct|enum|trait|mod|const|type) |let mut |pub \w+: |mod \w+;)/,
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
    /^@(?:media|import|keyframes|font-face)\b|^[.#][a-z][^(=]* \{$/,
  ],
}).map(([grammar, tells]) => ({
  grammar,
  tell: new RegExp(tells.map(({ source }) => source).join("|")),
}));

const TYPED =
  /[\w)?]: (?:string|number|boolean|void|any|unknown|[A-Z]\w*<)|^(?:export |declare )*(?:interface|type|enum) \w|^import type |\): [A-Z]\w*(?:\[\])? [{=]|[(,] ?\w+\??: [A-Z]\w*[,)]/m;
const JSX = /<\/[A-Za-z.]*>|\/>$/m;

const COMMENT = /^\s*(?:\/\/|#(?: |#|$)(?! *(?:include|define|if|endif))|\*(?: |\/|$))/;
const BLOCK_OPENER = /^\s*(?:\/\*|<#|=begin|[rub]?"""|[rub]?''')/;
const BLOCK_CLOSERS: Record<string, string> = { "/*": "*/", "<#": "#>", "=begin": "=end" };
const CODE_LIKE = /[;{}()[\],:\\]$| [-+|:]?= |\w[(=]|^\s*(?:return|else|break|pass|raise|@\w+)\b/;
/** Output that quotes code: diffs, Markdown, search hits, diagnostics, traces and numbered lines. */
const QUOTING = new RegExp(
  String.raw`^(?:diff --git |@@ -\d|${"```"}|Traceback \(|[\w./@-]+\.\w+[:(-]\d+[:,-]|\d+[:-]\s|` +
    String.raw`\s*\d+(?:\t|→| +[|│])|\s+at .*:\d+\)?$|\s*--> |E {3}|={5,} \w|goroutine \d)`,
);

/** Lines of code that are looked at, and how far to look for them past comments. */
const SAMPLE = { lines: 80, within: 1500, chars: 160 };
/** Of the sampled lines, this share looks like code, and this share tells one language. */
const MIN_SHARE = { code: 0.6, telling: 0.04 };
/** One telling line may be chance. */
const MIN_TELLING = 2;

/** The tree-sitter grammar for a text that is source code. C is read as C++. */
export function grammarOf(lines: readonly string[]): string | undefined {
  const sample = codeSample(lines);
  if (sample.some((line) => QUOTING.test(line))) return undefined;
  const unlike = sample.filter((line) => !CODE_LIKE.test(line));
  const [best] = TELLS
    .map((each) => ({ ...each, count: sample.filter((line) => each.tell.test(line)).length }))
    .sort((a, b) => b.count - a.count);
  const opensAsCode = /^(?:#!\/|<\?php|package \w+$)/.test(sample[0] ?? "");
  if (best.count < (opensAsCode ? 1 : MIN_TELLING)) return undefined;
  const code = sample.length - unlike.filter((line) => !best.tell.test(line)).length;
  const isCode = code >= sample.length * MIN_SHARE.code &&
    best.count >= sample.length * MIN_SHARE.telling;
  if (!opensAsCode && (!isCode || /^\s*<(?!\?php)/.test(sample[0]))) return undefined;
  return best.grammar === "javascript" ? dialectOf(lines) : best.grammar;
}

function dialectOf(lines: readonly string[]): string {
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
