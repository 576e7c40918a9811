import { clipped } from "../compressors/signals.ts";
import { type Call, commandOf, pathOf } from "../results/call.ts";

/** Enough of a command to recognise it. Calls that agree this far are told apart by their order. */
const COMMAND_CHARACTERS = 48;

/** The first command in a script that drives the agent's tools. */
const SCRIPTED = /\btools\.exec_command\(\{\s*"?cmd"?:\s*(["'`])((?:\\.|(?!\1).){1,400})/;

/** What a call is about: a path, or the start of its command or of its first argument. */
function subjectOf(call: Call): { subject: string; isPath: boolean } {
  const script = commandOf(call);
  const command = (SCRIPTED.exec(script ?? "")?.[2] ?? script)?.replace(/^\s*cd \S+ *(&&|;)/, "");
  const texts = Object.values(call.input).filter((value) => typeof value === "string");
  const patched = /^\*\*\* (?:Add|Update) File: (.+)$/m.exec(texts[0] ?? "")?.[1];
  const path = "pattern" in call.input ? undefined : pathOf(call) ?? patched;
  if (path !== undefined && !/[\n\]]/.test(path)) return { subject: path, isPath: true };
  const words = [command, call.input.pattern, texts[0]].find((each) => typeof each === "string") ??
    "";
  const start = words.slice(0, 8 * COMMAND_CHARACTERS).replace(/\s+/g, " ").trim()
    .replace(/(?<= )[\w./@~-]+\/(?=[\w.-]+\.\w)/g, "…");
  return { subject: clipped(start, COMMAND_CHARACTERS), isPath: false };
}

/**
 * Names calls for a model, which may never see their ids: `Read auth.go`, or `Read auth.go #2` for
 * the second of several. A path is cut to its shortest ending that no other path has.
 */
export class CallNames {
  readonly #counts = new Map<string, number>();
  /** The paths that have each file name. */
  readonly #paths = new Map<string, Set<string>>();

  /** Counts a call. The result names it among all the calls that have been counted by then. */
  add(call: Call): () => string {
    const { subject, isPath } = subjectOf(call);
    const tool = subject && !isPath && commandOf(call) !== undefined ? "" : call.name;
    const key = `${tool} ${subject}`;
    const ordinal = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, ordinal);
    const base = subject.split(/[\\/]/).at(-1)!;
    if (isPath) this.#paths.set(base, (this.#paths.get(base) ?? new Set()).add(subject));
    return () => {
      const what = isPath ? shortest(subject, this.#paths.get(base)!) : subject && `\`${subject}\``;
      return [tool, what, this.#counts.get(key)! > 1 && `#${ordinal}`].filter(Boolean).join(" ") ||
        "an unnamed call";
    };
  }
}

function shortest(path: string, namesakes: Set<string>): string {
  const starts = [...path.matchAll(/[\\/]/g)].map(({ index }) => index).reverse();
  const isUnique = (start: number): boolean =>
    [...namesakes].every((other) => other === path || !`/${other}`.endsWith(path.slice(start)));
  return path.slice((starts.find(isUnique) ?? -1) + 1);
}
