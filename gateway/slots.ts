import type { Slot } from "../engine/history/history.ts";
import type { Call } from "../engine/results/call.ts";
import type { Json } from "./json.ts";
import type { Entry } from "./protocols/protocol.ts";

type CallEntry = Extract<Entry, { kind: "call" }>;

/** A result for the engine, and the place in the body where its view would go. */
export interface PlacedSlot extends Slot {
  at: Json;
}

/** Pairs each result with the nearest call before it that has its id. */
export function slotsOf(entries: Iterable<Entry>): PlacedSlot[] {
  const slots: PlacedSlot[] = [];
  const calls = new Map<string | undefined, CallEntry>();
  let answered = 0, turn = 0, part = 0, followsCompaction = false;
  let previous: CallEntry | undefined;
  for (const entry of entries) {
    if (entry.kind === "assistant") {
      if (slots.length > answered) turn++;
      answered = slots.length;
    } else if (entry.kind === "compaction") followsCompaction = true;
    else if (entry.kind === "call") calls.set(entry.id, entry);
    else {
      const { id, text, isError } = entry;
      const call = calls.get(id);
      part = call && call === previous ? part + 1 : 0;
      previous = call;
      slots.push({
        at: text,
        source: [id ?? "", call?.name ?? "", call?.input?.raw ?? "", text.raw],
        isLatest: false,
        turn,
        part,
        followsCompaction,
        read: () => ({ call: call && readCall(call), text: text.value as string, isError }),
      });
      followsCompaction = false;
    }
  }
  for (const slot of slots.slice(answered)) slot.isLatest = true;
  return slots;
}

function readCall({ id, name, input }: CallEntry): Call {
  const value = input?.value;
  const isObject = typeof value === "object" && value !== null;
  return { id, name, input: isObject ? value as Call["input"] : { input: value } };
}
