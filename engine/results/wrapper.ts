/** A result, split into what the tool printed and the agent's own framing around it. */
export interface Wrapped {
  head: string;
  body: string;
  tail: string;
}

const LEADING_REMINDER = /^<system-reminder>[^]{0,2000}?<\/system-reminder>\n+/;

/** What agents put before a tool's output, in the order in which they nest. */
const HEADS = [
  LEADING_REMINDER,
  /^(Command: .*\n)?((Chunk ID|Wall time|Process|Original token count|Exit code|Script)\b.*\n){1,6}Output:\n/,
  /^(Warning: truncated output.*\n)?Total output lines: \d+\n\n/,
  /^\{"(chunk_id|exit_code|wall_time_seconds|session_id|error)".{0,300}\}\n/,
  /^Exit code \d+\n/,
  /^<returncode>-?\d+<\/returncode>\n<output>\n/,
  /^<path>.*<\/path>\n<type>\w+<\/type>\n<content>\n/,
  /^\nIMPORTANT: The file content has been truncated\.\n(.*\n){1,4}--- FILE CONTENT \(truncated\) ---\n/,
  /^Output too large\. Showing first .*\n/,
  /^<untrusted_context>\n/,
  /^Output: /,
];

/** An echo of the command, ids that no tool takes, counts of tokens, and a time under 10 seconds. */
const BOILERPLATE_LINE =
  /^(Command: .*|Chunk ID: \w+|Original token count: \d+|Wall time:? \d(\.\d+)? seconds|Output:|<path>.*<\/path>\n<type>file<\/type>)\n/gm;
const BOILERPLATE_FIELD =
  /,"(chunk_id":"\w+"|original_token_count":\d+|wall_time_seconds":\d(\.[\de-]+)?(?=[,}]))/g;

/** Whole last lines that agents add: exit status, paging advice and closing tags. */
const TAIL_LINE = new RegExp(
  `^(${
    [
      /<\/(content|output|untrusted_context)>/,
      /\((End of file|Showing lines|Output capped) .*\)/,
      /\[(Showing lines|Read output capped|\d+ more lines in file).*\]/,
      /\(?Command exited with code \d+\)?/,
      /(Exit Code|Signal|Background PIDs|Process Group PGID): .*/,
      /<(shellId: |exited with ).*>/,
      /Shell cwd was reset to .*/,
    ].map(({ source }) => source).join("|")
  })$`,
);

/** What Codex puts before a line of JSON from whose middle it has cut. */
const CUT_WARNING = /^Warning: truncated output.*\nTotal output lines: 1\n\n/;
/** How an envelope starts, on its own or as a promise that a script has settled and numbered. */
const ENVELOPE =
  /^\{(("(i|index)":\d+,)?"status":"fulfilled","value":\{)?\s*"(chunk_id|output|exit_code|wall_time_seconds)"/;

/** An agent's closing lines are few and short, so only this much of the end is looked at. */
const TAIL_CHARACTERS = 1000;

/** Splits a result so that `head + body + tail` is its text, once any envelope is opened. */
export function unwrap(original: string, mayBeEnvelope = true): Wrapped {
  const text = mayBeEnvelope ? openEnvelope(original) : original;
  let start = 0;
  for (const pattern of HEADS) start += pattern.exec(text.slice(start))?.[0].length ?? 0;
  const reminder = reminderIn(text, start);
  let end = reminder < 0 ? text.length : reminder;
  for (let at = end; at > start && end - at < TAIL_CHARACTERS;) {
    const from = Math.max(start, text.lastIndexOf("\n", at - 1) + 1);
    const line = text.slice(from, at);
    if (line && !TAIL_LINE.test(line)) break;
    at = from - 1;
    if (line || reminder >= 0) end = Math.max(start, at);
  }
  if (end > start && text[end - 1] === "\n") end--;
  return { head: text.slice(0, start), body: text.slice(start, end), tail: text.slice(end) };
}

/** Where the agent starts talking to the model. Inside a line of data, the tag is only quoted. */
function reminderIn(text: string, start: number): number {
  const endsInOne = text.trimEnd().endsWith("</system-reminder>");
  let at = text.indexOf("<system-reminder>", start);
  while (at > start && text[at - 1] !== "\n" && !endsInOne) {
    at = text.indexOf("<system-reminder>", at + 1);
  }
  return at;
}

/** A head without the lines that tell the model nothing. Exit codes and session ids stay. */
export function withoutBoilerplate(head: string): string {
  const reminder = LEADING_REMINDER.exec(head)?.[0] ?? "";
  return reminder +
    head.slice(reminder.length).replace(BOILERPLATE_LINE, "").replace(BOILERPLATE_FIELD, "")
      .replace(/^Process exited with code/m, "Exit code");
}

/**
 * Some agents wrap a command's output in JSON, which escapes it onto one line. This gives the other
 * fields on the first line and the output below. Line numbers in gaps and retrieval count in it.
 */
export function openEnvelope(text: string): string {
  const warning = CUT_WARNING.exec(text)?.[0] ?? "";
  const json = text.slice(warning.length);
  if (!ENVELOPE.test(json) || json.trimEnd().includes("\n")) return text;
  try {
    const parsed = JSON.parse(warning ? mendCut(json) : json);
    const { value, ...labels } = parsed;
    const { output, exit_code, session_id, ...rest } = parsed.status === "fulfilled"
      ? { ...labels, ...value }
      : parsed;
    const head = JSON.stringify({ exit_code, session_id, ...rest });
    const isEnvelope = typeof output === "string" && (exit_code ?? session_id) !== undefined;
    const isExact = !/\d{16}/.test(head);
    return isEnvelope && isExact && output.isWellFormed() ? `${warning}${head}\n${output}` : text;
  } catch {
    return text; // The agent cut it short.
  }
}

/** A cut may fall between a backslash and what it escapes. The half that is left becomes text. */
function mendCut(json: string): string {
  return json.replace(
    /(?<!\\)(\\*)(…\d+ tokens truncated…)("(?!\}))?/g,
    (_, slashes, cut, quote) =>
      `${slashes}${slashes.length % 2 ? "\\" : ""}${cut}${quote ? '\\"' : ""}`,
  );
}
