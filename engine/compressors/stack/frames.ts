import type { Span } from "../gaps.ts";
import { anyOf } from "../signals.ts";

/** One call in a stack trace, with the source line or the path printed under it. */
export interface Frame extends Span {
  /** The line or lines that name its function and its place. */
  text: string;
}

/** Frames that follow one another. */
export interface Trace extends Span {
  frames: Frame[];
  /** Whether the throwing frame, and then the message, come last, as in Python. */
  innermostLast: boolean;
}

/** A longer line is data. C++ and .NET signatures come near this. */
const MAX_FRAME_CHARS = 1000;
/** Python quotes a few lines of a statement, and marks a part of each. */
const MAX_QUOTED_LINES = 8;

/** A frame that quotes its source below it, further indented: Python's and pytest's. */
const QUOTING = /^[ |]*File "[^"]+", line \d+|^\S+\.py:\d+: in \S+$/;
const FRAME = anyOf(
  /^\s+at (?:[^\s(]+ ?\(.*\)(?: ~?\[.*\]| in .+)?|.*:\d+\)?|.* \((?:<anonymous>|native|index \d+)\))$/,
  /^\s*(?:from |# )?[^\s:]+(?::[^\s:]+)?:\d+:in [`']/, // Ruby
  /^\s*#\d+ +(?:0x[\da-f]+ |\S+\(\d+\): |\{main\}|\[internal |.* at \S+:\d+$|.*\.dart[: ])/, // gdb, PHP, Dart
  /^ +\d+: +(?:0x[\da-f]+ - .+|<.*>::\S+|\w+::\S+|_*[a-z]\w*|<unknown>)$/, // Rust
  /^\s+(?:❯ )?(?:(?:async|new) )?(?:[^\s(]+ )?\(?(?:node:|file:|\/)[^\s:]+:\d+:\d+\)?$/, // TAP
  /^\s+❯ (?:\S+ ){0,3}\S+:\d+:\d+$/, // Vitest
  /^[\w$./<>*]*@\S+:\d+:\d+$/, // Firefox, Safari
  /^\s+\S.* called at \S+ line \d+$/, // Perl
  /^\s+(?:\([\w .-]+\) )?\S+\.(?:exs?|erl):\d+: \S/, // Elixir
  /^\t(?:\[C\]|\S+:\d+): in /, // Lua
);
/** Go names a function on one line and its place on the next. */
const GO_PLACE = /^\s+\S+\.(?:go|s):\d+(?: \+0x[\da-f]+.*)?$/;
const GO_CALL = /^\s*(?:created by \S|[^\s(]+\(.*\)$)/;
const RUST_CALL = /^ +\d+: /;
/** What an idle Java thread waits for. The locks that it holds or wants belong to no frame. */
const JAVA_WAIT = /^\t- (?:parking to wait for|waiting on) /;

/** The traces among the lines, in order. */
export function readTraces(lines: readonly string[]): Trace[] {
  const traces: Trace[] = [];
  for (let index = 0; index < lines.length; index++) {
    const frame = frameAt(lines, index);
    if (!frame) continue;
    const last = traces.at(-1);
    if (last?.to === index - 1) {
      last.frames.push(frame);
      last.to = frame.to;
    } else {
      const innermostLast = QUOTING.test(frame.text) &&
        !lines[index - 1]?.endsWith("(most recent call first):");
      traces.push({ from: index, to: frame.to, frames: [frame], innermostLast });
    }
    index = frame.to;
  }
  return traces;
}

function frameAt(lines: readonly string[], from: number): Frame | undefined {
  const text = lines[from];
  const next = lines[from + 1] ?? "";
  if (text === "" || text.length > MAX_FRAME_CHARS) return undefined;
  const pair = () => ({ from, to: from + 1, text: `${text}\n${next}` });
  if (FRAME.test(text)) {
    if (JAVA_WAIT.test(next)) return { from, to: from + 1, text };
    return RUST_CALL.test(text) && /^ +at \S+$/.test(next) ? pair() : { from, to: from, text };
  }
  if (QUOTING.test(text)) {
    const quotes = (line = "") => depthOf(line) > depthOf(text) && !QUOTING.test(line);
    let to = from;
    while (to - from < MAX_QUOTED_LINES && quotes(lines[to + 1])) to++;
    return { from, to, text };
  }
  return next.length <= MAX_FRAME_CHARS && GO_PLACE.test(next) && GO_CALL.test(text)
    ? pair()
    : undefined;
}

/** Indentation, counting the bars that Python draws beside an exception group. */
function depthOf(line: string): number {
  return line.search(/[^ |]/);
}

/** What a frame shares with another call from the same place: no index, address or argument. */
export function identityOf({ text }: Frame): string {
  return text.replace(
    /^\s*(?:#\d+|\d+:)|(?<!\+)0x[\da-f]+\??(?! - <unknown>)|=[^,)]*|in goroutine \d+|\(.*\)(?= called at )/g,
    "",
  );
}

/** A frame's file name and line, as `import.js:4`, if it has them. */
export function placeOf({ text }: Frame): string | undefined {
  const match = /(?<![\w$.-])([\w$.-]+\.\w+)(?::(?:line )?|", line | line |\()(\d+)/.exec(text);
  return match ? `${match[1]}:${match[2]}` : undefined;
}
