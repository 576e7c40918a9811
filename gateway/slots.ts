import { crc32 } from "node:zlib";
import type { Slot } from "../engine/history/history.ts";
import { type Paced, PIECE } from "../engine/pace.ts";
import type { Call, Result } from "../engine/results/call.ts";
import type { PlaceImages } from "./images.ts";
import type { Json } from "./json.ts";
import type { CallEntry, Entry, ResultEntry } from "./protocols/protocol.ts";

/** Calls of one turn that can be paired by order. Models make a few dozen; more pair by id alone. */
const MAX_WAITING_CALLS = 1024;
/** Deeper than any tool's arguments, and shallow enough to hash and copy by recursion. */
const MAX_ARGUMENT_DEPTH = 200;
/** Stands for a text that is not a JSON string. The engine leaves whatever has a NUL as it is. */
const UNREADABLE = "\0";

/** A result for the engine, and the place in the body where its view would go. */
export interface PlacedSlot extends Slot {
  at: Json;
  placeImages?: PlaceImages;
}

/** One slot for each text of each result, with the call that it answers. */
export function slotsOf(entries: Iterable<Entry>): PlacedSlot[] {
  const slots: PlacedSlot[] = [];
  const calls = new Calls();
  let answered = 0, turn = 0, part = 0, followsCompaction = false;
  let previous: CallEntry | undefined;
  const skipped: CallEntry[] = [];
  for (const entry of entries) {
    if (entry.kind !== "result") {
      if (slots.length > answered) turn++;
      answered = slots.length;
      if (entry.kind === "call") calls.add(entry);
      followsCompaction ||= entry.kind === "compaction";
      continue;
    }
    const { id, texts, isError } = entry;
    // Claude refuses an image in an error.
    const placeImages = isError ? undefined : entry.placeImages;
    const call = calls.answeredBy(entry);
    if (call?.isFromProgram) continue;
    if (call && !texts.some((text) => text?.isString)) skipped.push(call);
    for (const text of texts) {
      if (!text?.isString) continue;
      part = call && call === previous ? part + 1 : 0;
      previous = call;
      const textless = skipped.length ? skipped.splice(0) : undefined;
      const size = text.end - text.start, inputSum = call?.input ? crc32(call.input.bytes) : 0;
      slots.push({
        at: text,
        placeImages,
        takesImages: Boolean(placeImages),
        source: [call?.id ?? id ?? "", call?.name ?? "", size, crc32(text.bytes, inputSum)],
        size,
        isLatest: false,
        turn,
        part,
        followsCompaction,
        textless: textless && (() => textless.map(readCall)),
        read: () => resultOf({ text: text.value as string | undefined }, call, isError),
        readPaced: size > PIECE
          ? async () => resultOf(await text.pacedString(), call, isError)
          : undefined,
      });
      followsCompaction = false;
    }
  }
  for (const slot of slots.slice(answered)) slot.isLatest = true;
  return slots;
}

/** Pairs results with calls: by id, and by name and order where ids are missing or reused. */
class Calls {
  readonly #latestById = new Map<string | undefined, CallEntry>();
  /** Calls that are not in that map yet. Few results ever need it. */
  readonly #unindexed: CallEntry[] = [];
  /** The unanswered calls of the last turn that had any. */
  #waiting: CallEntry[] = [];
  #isAnswering = false;

  add(call: CallEntry): void {
    if (this.#isAnswering) this.#waiting = [];
    this.#isAnswering = false;
    if (this.#waiting.length < MAX_WAITING_CALLS) this.#waiting.push(call);
    this.#unindexed.push(call);
  }

  answeredBy({ id, name }: ResultEntry): CallEntry | undefined {
    this.#isAnswering = true;
    const take = (fits: (call: CallEntry) => boolean): CallEntry | undefined => {
      const at = this.#waiting.findIndex((call) => fits(call) && (!name || name === call.name));
      return at < 0 ? undefined : this.#waiting.splice(at, 1)[0];
    };
    if (!id) return take(() => true);
    // Some agents make up an id for the result of a call that had none.
    return take((call) => call.id === id) ?? this.#latest(id) ?? take((call) => !call.id);
  }

  #latest(id: string): CallEntry | undefined {
    for (const call of this.#unindexed.splice(0)) this.#latestById.set(call.id, call);
    return this.#latestById.get(id);
  }
}

function resultOf(
  { text = UNREADABLE, pieces }: Partial<Paced> = {},
  call?: CallEntry,
  isError?: boolean,
): Result {
  return { call: call && readCall(call), text, pieces, isError };
}

function readCall({ id, name, input, isEncoded }: CallEntry): Call {
  let value = input?.value;
  try {
    if (isEncoded && typeof value === "string") value = JSON.parse(value);
  } catch {
    // A model can write bad JSON. It then counts as free-form input.
  }
  const isObject = typeof value === "object" && value !== null;
  const members = Object.entries(isObject ? value as object : { input: value });
  const shallow = members.filter(([, member]) => nestsWithin(member, MAX_ARGUMENT_DEPTH));
  const isWhole = isObject && shallow.length === members.length;
  return { id, name, input: isWhole ? value as Call["input"] : Object.fromEntries(shallow) };
}

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((member) => nestsWithin(member, depth - 1));
}
