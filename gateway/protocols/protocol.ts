import type { Json } from "../json.ts";

/** What a request asks of the model. Both get the same views, and only inference is billed. */
export type Endpoint = "inference" | "counting";

/** One thing in a request's history that matters to Caveman. */
export type Entry =
  | { kind: "assistant" }
  /** The provider shows the model a summary in place of everything before this. */
  | { kind: "compaction" }
  | { kind: "call"; id?: string; name: string; input?: Json }
  /** `text` is a JSON string. A result with several texts gives one entry for each. */
  | { kind: "result"; id?: string; text: Json; isError?: boolean };

/** Tokens as the provider reported them. `input` excludes the cache's. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that was bought with the longer life. */
  cacheWriteLong: number;
  output: number;
}

/** A wire format: where results, calls, tools and usage sit. All other logic is shared. */
export interface Protocol {
  name: string;
  /** What a POST to this path is, if it belongs to this protocol. */
  endpoint(path: string): Endpoint | undefined;
  model(body: Json, path: string): string | undefined;
  /** The definitions of the listed tools, each with a `name`. */
  tools(body: Json): Json[];
  /** Whether the provider may drop earlier results from this request, or holds them itself. */
  mayForget(body: Json): boolean;
  /** The history, in order. */
  entries(body: Json): Iterable<Entry>;
  /** The figures in a response, or in one event of a stream. Later ones replace earlier ones. */
  usage(message: Json): Partial<Usage> | undefined;
  /** An error of the gateway's own, in the provider's shape. */
  error(status: number, message: string): unknown;
}

/** The count at a path of keys, if there is one. */
export function countAt(value: Json | undefined, ...path: string[]): number | undefined {
  const count = path.reduce((at, key) => at?.get(key), value)?.value;
  return Number.isSafeInteger(count) && (count as number) >= 0 ? count as number : undefined;
}
