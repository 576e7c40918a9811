import type { CompressorOptions } from "../compressor.ts";
import type { Omission } from "../omissions.ts";
import { clipped, masked } from "../signals.ts";
import { type Frame, identityOf, placeOf, readTraces, type Trace } from "./frames.ts";
import { libraryOf } from "./libraries.ts";

/** Where no frame is the user's, this many show what the library was doing. */
const FRAMES_WITHOUT_USER = 3;
/** A shorter trace costs no more than a pointer to its first copy. */
const MIN_REPEATED_FRAMES = 3;
/** Enough of a message to tell it from the others. */
const MESSAGE_CHARS = 48;
/** Libraries that only raise what the user's code found wrong. */
const RAISING = /assert|junit|opentest|\b(?:chai|expect|jest|vitest|xunit)\b|panic|unwind/i;
const JAVA_STATE = /^ *java\.lang\.Thread\.State: /;
const PYTHON_HEADER = /^[ |+]*Traceback \(most recent call last\):$/;

/**
 * The frames among `lines` that a view can do without: those of libraries, recursion, and traces
 * that were shown before. Messages, throwing frames and the user's frames are never among them,
 * unless they repeat. Pass the result to `without`.
 */
export function foldFrames(lines: readonly string[], { forAgent }: CompressorOptions): Omission[] {
  const omissions: Omission[] = [];
  const seen = new Map<string, { place: string; messages: Set<string> }>();
  for (const trace of readTraces(lines)) {
    const frames = trace.innermostLast ? trace.frames.toReversed() : trace.frames;
    const identities = frames.map(identityOf);
    const key = identities.join("\n");
    const message = messageOf(lines, trace);
    const first = frames.length >= MIN_REPEATED_FRAMES ? seen.get(key) : undefined;
    // Of several long messages, a clipped quotation would not say which one repeats.
    const isClear = first?.messages.size === 1 || message.length <= MESSAGE_CHARS;
    if (first?.messages.has(message) && isClear) {
      omissions.push(repeatOf(lines, trace, message, first.place));
    } else if (first) {
      const what = `frames as above${first.place}`;
      omissions.push({ from: trace.from, to: trace.to, what, count: frames.length });
      first.messages.add(message);
    } else {
      const libraries = frames.map(({ text }) => libraryOf(text));
      const place = placeOf(frames[Math.max(0, libraries.indexOf(undefined))]);
      seen.set(key, { place: place ? ` at ${place}` : "", messages: new Set([message]) });
      for (const each of foldTrace(frames, identities, libraries, forAgent)) omissions.push(each);
    }
  }
  return omissions;
}

/** `frames` run outwards from the throwing one. An agent also sees what the user's code called. */
function foldTrace(
  frames: Frame[],
  identities: string[],
  libraries: (string | undefined)[],
  forAgent = false,
): Omission[] {
  const firstOwn = libraries.indexOf(undefined);
  const met = new Set<string>();
  return frames.flatMap(({ from, to, text }, index): Omission | [] => {
    const library = libraries[index];
    const repeats = met.has(identities[index]);
    met.add(identities[index]);
    if (library === undefined) return repeats ? { from, to, what: "repeated frames" } : [];
    const telling = firstOwn < 0
      ? index < FRAMES_WITHOUT_USER
      : (index === 0 || (forAgent && index === firstOwn - 1)) && !RAISING.test(text);
    return telling ? [] : { from, to, what: "frames", library };
  });
}

function messageOf(lines: readonly string[], { from, to, innermostLast }: Trace): string {
  const line = lines[innermostLast ? to + 1 : from - 1] ?? "";
  const thread = javaThreadAt(lines, from);
  if (thread) return `${masked(thread)} ${line.trim().replace(JAVA_STATE, "")}`;
  return line.trim().replace(/^(goroutine|Thread) (?:0x[\da-f]+|\d+)/, "$1");
}

/** In a Java thread dump, the name of the thread whose frames start at a line. */
function javaThreadAt(lines: readonly string[], from: number): string | undefined {
  if (!JAVA_STATE.test(lines[from - 1] ?? "")) return undefined;
  return /^"([^"]+)"/.exec(lines[from - 2] ?? "")?.[1];
}

/** A trace that was shown before, together with its message. */
function repeatOf(
  lines: readonly string[],
  { from, to, innermostLast }: Trace,
  message: string,
  place: string,
): Omission {
  if (message === "") return { from, to, what: `repeats of the trace${place}` };
  const what = `repeats of "${clipped(message, MESSAGE_CHARS)}"${place}`;
  if (!innermostLast) return { from: from - (javaThreadAt(lines, from) ? 2 : 1), to, what };
  return { from: PYTHON_HEADER.test(lines[from - 1] ?? "") ? from - 1 : from, to: to + 1, what };
}
