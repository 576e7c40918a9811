import { Buffer } from "node:buffer";
import { gunzipSync, zstdDecompressSync } from "node:zlib";
import { pause, PIECE } from "../engine/pace.ts";
import type { Body } from "./providers/outgoing.ts";

/** Twice what the providers accept. A larger body, sent or decoded, is forwarded untouched. */
export const MAX_BODY_BYTES = 64 * 1024 ** 2;

/** The runtime reads a body without a break. Past this size, other streams would notice. */
const AT_ONCE_BYTES = 4 * PIECE;

/** A request's body: whole, or still a stream if it is past the limit. */
export async function readBody(request: Request): Promise<Body> {
  const length = request.headers.get("content-length");
  if (request.method === "GET" || request.method === "HEAD") return null;
  if (length !== null && Number(length) <= AT_ONCE_BYTES) return request.bytes();
  if (!request.body || Number(length) > MAX_BODY_BYTES) return request.body;
  const stream = request.body;
  let bytes = new Uint8Array(Number(length)), size = 0, paced = 0;
  for await (const chunk of stream.values({ preventCancel: true })) {
    const needed = size + chunk.length;
    if (needed > MAX_BODY_BYTES) return joined([bytes.subarray(0, size), chunk], stream);
    if (needed > bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(2 * needed));
    bytes.set(chunk, size);
    size = needed;
    if (size - paced > PIECE) await pause(paced = size);
  }
  return new Uint8Array(bytes.buffer.transfer(size));
}

function joined(start: Uint8Array[], rest: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  return ReadableStream.from(async function* (): AsyncGenerator<Uint8Array> {
    yield* start.splice(0);
    yield* rest;
  }());
}

/** Frees a body that nothing will read again. The collector would let hundreds of MB pile up. */
export function release(body: Body): void {
  // A small buffer may be a part of the runtime's pool.
  const isOwn = body instanceof Uint8Array && body.length === body.buffer.byteLength;
  if (isOwn && body.length > Buffer.poolSize) body.buffer.transfer(0);
}

/**
 * A body, and from now on each copy that is made of it, to release. `fetch` makes one with `slice`,
 * which asks its array's species for the memory.
 */
export function withCopies(body: Body): Body[] {
  const all = [body];
  function species(...args: [length: number]): Uint8Array {
    const made = new Uint8Array(...args);
    // With more arguments, it is a part of the same memory.
    if (args.length === 1) all.push(made);
    return made;
  }
  if (body instanceof Uint8Array) {
    Object.assign(body, { constructor: { [Symbol.species]: species } });
  }
  return all;
}

/** A body without its content encoding. Throws if it is unknown, broken or past the limit. */
export function decodeBody(body: Uint8Array, encoding: string | null): Uint8Array {
  const limit = { maxOutputLength: MAX_BODY_BYTES };
  switch (encoding?.toLowerCase() ?? "identity") {
    case "identity":
      return body;
    case "gzip":
      return gunzipSync(body, limit);
    case "zstd": {
      const decoded: unknown = zstdDecompressSync(body, { ...limit, info: true });
      const { buffer, engine } = decoded as { buffer: Buffer; engine: { bytesWritten: number } };
      // The runtime stops after one frame, and would drop the rest without a word.
      if (engine.bytesWritten < body.length) throw new Error("More than one zstd frame");
      return buffer;
    }
    default:
      throw new Error(`Unknown content encoding: ${encoding}`);
  }
}
