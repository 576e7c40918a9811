import type { PlaceImages } from "../images.ts";
import type { Json } from "../json.ts";

/** What a request asks of the model. Both get the same views, and only inference is billed. */
export type Endpoint = "inference" | "counting";

/** A tool call. It belongs to an assistant turn, whether or not one was announced. */
export interface CallEntry {
  kind: "call";
  id?: string;
  name: string;
  input?: Json;
  /** `input` is a string with JSON in it. */
  isEncoded?: boolean;
  /** A program that the provider runs made it, and will parse a result that the model never sees. */
  isFromProgram?: boolean;
}

/** What a tool returned. One without text still answers its call. */
export interface ResultEntry {
  kind: "result";
  id?: string;
  name?: string;
  /** Where its texts may be. Whatever is not a string is left alone. */
  texts: (Json | undefined)[];
  isError?: boolean;
  /** Absent where the protocol takes no image in such a result. */
  placeImages?: PlaceImages;
}

/** One thing in a request's history that matters to Caveman. */
export type Entry =
  | { kind: "assistant" }
  /** The provider shows the model a summary in place of everything before this. */
  | { kind: "compaction" }
  | CallEntry
  | ResultEntry;

/** Tokens as the provider reported them. `input` excludes the cache's. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that was bought with the longer life. */
  cacheWriteLong: number;
  output: number;
}

/** What one message of a response says. */
export interface Report extends Partial<Usage> {
  /** Blocks of reasoning whose history, the provider says, has changed since they were made. */
  prefixFaults?: number;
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
  /** Another protocol's request, if this one only carries it as a base64 string. */
  enclosed?(body: Json): { protocol: Protocol; base64: Json } | undefined;
  /** The figures in a response, or in one event of a stream. Later ones replace earlier ones. */
  usage(message: Json): Report | undefined;
  /** An error of the gateway's own, in the provider's shape. */
  error(status: number, message: string): unknown;
}
