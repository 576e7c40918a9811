import { Buffer } from "node:buffer";
import type { Result } from "../../engine/results/call.ts";
import { Json } from "../../gateway/json.ts";
import type { Entry, Protocol, Usage } from "../../gateway/protocols/protocol.ts";
import { slotsOf } from "../../gateway/slots.ts";

/** Where an agent's folders are looked for. */
export interface Place {
  env: Record<string, string>;
  cwd: string;
  userHome: string;
}

/** How one agent records its sessions. */
export interface Format {
  /** The name of the agent's profile. */
  agent: string;
  title: string;
  /** The folders that hold its transcripts, at any depth. */
  folders(place: Place): string[];
  /** A reader for one transcript. */
  open(place: Place): Reader;
  /** The start of another transcript, if this one's first line says that it continues there. */
  baseOf?(first: Json): { id: string; bytes?: number } | undefined;
}

/** Takes in a transcript's next line, and returns the request that it begins, if any. */
export type Reader = (row: Json) => Exchange | undefined;

/** A file of instructions that an agent loaded, and at most how many tokens of it. */
export interface Memory {
  path: string;
  tokens: number;
}

/** One request to a model, with the results of the calls in its response. */
export class Exchange {
  /** The same in every transcript that has a copy, as forks do. */
  id = "";
  /** The id that the agent also sends to a gateway. */
  session = "";
  model = "";
  /** Absent when the transcript has none, as for history that a subagent was handed. */
  usage?: Usage;
  memory: readonly Memory[] = [];
  /** Whether a summary has replaced all earlier exchanges of the transcript. */
  followsCompaction = false;
  /** Filled in once another exchange follows this one, since only then are they sent. */
  readonly results: { result: Result; part: number }[] = [];
  readonly #entries: Entry[] = [];

  /** `at` is in epoch milliseconds. `previous` is the last exchange in the request's history. */
  constructor(readonly at: number, readonly previous?: Exchange) {
    if (!previous) return;
    for (const { read, part } of slotsOf(previous.#entries.splice(0))) {
      const result = read();
      // With its call lost, a file's text could pass for a log, and the saving be overstated.
      if (result.call) previous.results.push({ result, part });
    }
  }

  /** Takes in the calls and results of one message. */
  add(entries: readonly Entry[]): void {
    for (const entry of entries) this.#entries.push(entry);
  }
}

/** What the gateway would find in one message, which a request's body lists under `key`. */
export function entriesIn(protocol: Protocol, key: string, message: Json): Entry[] {
  return [...protocol.entries(Json.parse(Buffer.from(`{"${key}":[${message.raw}]}`, "latin1")))];
}

/** When a line was written. Throws if it does not say. */
export function timeOf(row: Json): number {
  const at = Date.parse(row.get("timestamp")?.string ?? "");
  if (Number.isNaN(at)) throw new SyntaxError("The line has no time");
  return at;
}

/** Whole usage from the counts that a line has, if it has that of the input. */
export function usageOf(counts: Partial<Usage> = {}): Usage | undefined {
  const { input, cacheRead = 0, cacheWrite = 0, cacheWriteLong = 0, output = 0 } = counts;
  return input === undefined ? undefined : { input, cacheRead, cacheWrite, cacheWriteLong, output };
}
