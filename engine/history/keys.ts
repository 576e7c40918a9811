import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { pause, PIECE } from "../pace.ts";
import type { Result } from "../results/call.ts";
import { safeCut } from "../text.ts";

/** A result and its call as they were sent. Equal sources mean an equal result. */
export type Source = readonly (string | Uint8Array)[];

/** The key of a result: a hash over it, its call and everything before them. */
export async function chain(previous: string, { call, text }: Result): Promise<string> {
  const head = JSON.stringify([previous, call?.id, call?.name, call?.input]);
  const hash = createHash("sha256").update(head);
  for (let from = 0, to; from < text.length; from = to) {
    await pause(text.length);
    hash.update(text.slice(from, to = safeCut(text, from + PIECE)));
  }
  return hash.digest("hex").slice(0, 32);
}

/** Whether two sources are equal, part by part. */
export function isSame(a: Source, b: Source): boolean {
  return a.length === b.length && a.every((part, i) => {
    const other = b[i];
    const isText = typeof part === "string" || typeof other === "string";
    return isText ? part === other : Buffer.compare(part, other) === 0;
  });
}

/** A source to hold between turns, which does not keep its request's whole body alive. */
export function copyOf(source: Source): Source {
  return source.map((part) => typeof part === "string" ? part : new Uint8Array(part));
}
