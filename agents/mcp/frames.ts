import { Buffer } from "node:buffer";
import { MAX_PAYLOAD_BYTES } from "./limit.ts";

/** One line of input: its text or, if it was too large to keep, the request id found in it. */
export type Frame = { text: string } | { text?: undefined; id?: string | number };

const NEWLINE = 0x0a;
/** Enough of an oversized line's ends to hold the members around `params`. */
const EDGE_BYTES = 1024;

/** Splits a stream into lines, holding no more of a line than the payload limit. */
export async function* frames(input: ReadableStream<Uint8Array>): AsyncGenerator<Frame> {
  let parts: Uint8Array[] = [];
  let size = 0;
  const add = (part: Uint8Array) => {
    parts.push(part);
    size += part.length;
    if (size <= MAX_PAYLOAD_BYTES) return;
    const kept = Buffer.concat(parts);
    parts = [kept.subarray(0, EDGE_BYTES), kept.subarray(-EDGE_BYTES)];
  };
  const take = (): Frame => {
    const text = Buffer.concat(parts).toString();
    const frame = size <= MAX_PAYLOAD_BYTES ? { text } : { id: idAtEdges(text) };
    parts = [];
    size = 0;
    return frame;
  };

  for await (let chunk of input) {
    for (let end; (end = chunk.indexOf(NEWLINE)) >= 0; chunk = chunk.subarray(end + 1)) {
      add(chunk.subarray(0, end));
      yield take();
    }
    add(chunk);
  }
  if (size > 0) yield take();
}

/** The id of a message whose middle is gone. It stands before or after the one nested object. */
function idAtEdges(text: string): string | number | undefined {
  const [, before = ""] = text.split("{");
  const after = text.split("}").at(-2) ?? "";
  const match = /"id"\s*:\s*(?:(-?\d+)|"([^"\\]*)")/.exec(before + after);
  return match?.[1] ? Number(match[1]) : match?.[2];
}
