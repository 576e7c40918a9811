import { Buffer } from "node:buffer";
import { createParser } from "eventsource-parser";

/** A response or event past this size is relayed unread, and its usage is unknown. */
const MAX_MESSAGE_BYTES = 16 * 1024 ** 2;
/** An AWS frame starts with its length, its headers' length and a checksum, and ends in another. */
const PRELUDE_BYTES = 12, CHECKSUM_BYTES = 4;
/** Most events are a few words of the answer, and need no parsing. */
const MAY_HAVE_FIGURES = /"usage(?!":\s*null)|"input_transformations"/;

type Read = (message: Buffer) => void;

interface Splitter {
  feed(chunk: Uint8Array): void;
  end?(): void;
}

/**
 * Cuts a response's bytes into JSON messages. The first byte tells the framing, since some hosts
 * send no content type. It never throws: what cannot be read is relayed all the same.
 */
export class Framing {
  #splitter?: Splitter;
  #isBroken = false;

  constructor(private readonly read: Read) {}

  feed(chunk: Uint8Array): void {
    this.#splitter ??= splitterFor(chunk, (message) => {
      try {
        this.read(message);
      } catch {
        // One bad event says nothing about the next.
      }
    });
    this.#attempt(() => this.#splitter?.feed(chunk));
  }

  end(): void {
    this.#attempt(() => this.#splitter?.end?.());
  }

  #attempt(step: () => void): void {
    try {
      if (!this.#isBroken) step();
    } catch {
      this.#isBroken = true;
    }
  }
}

/** Undecided while there is only white space, which hosts send to keep a connection open. */
function splitterFor(chunk: Uint8Array, read: Read): Splitter | undefined {
  const first = chunk.find((byte) => !/\s/.test(String.fromCharCode(byte)));
  if (first === undefined) return undefined;
  if (first === 0) return awsFrames(read);
  return "{[".includes(String.fromCharCode(first)) ? whole(read) : serverSentEvents(read);
}

function whole(read: Read): Splitter {
  const chunks: Uint8Array[] = [];
  let size = 0;
  return {
    feed(chunk): void {
      if ((size += chunk.length) > MAX_MESSAGE_BYTES) throw new RangeError("Too large to read");
      chunks.push(chunk);
    },
    end: () => read(Buffer.concat(chunks)),
  };
}

function serverSentEvents(read: Read): Splitter {
  const decoder = new TextDecoder();
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent: ({ data }) => MAY_HAVE_FIGURES.test(data) && read(Buffer.from(data)),
  });
  return {
    feed: (chunk) => parser.feed(decoder.decode(chunk, { stream: true })),
    end: () => parser.feed("\n\n"),
  };
}

/** `application/vnd.amazon.eventstream`. Checking the checksums is left to the client. */
function awsFrames(read: Read): Splitter {
  let chunks: Uint8Array[] = [], size = 0, needed = PRELUDE_BYTES;
  return {
    feed(chunk): void {
      chunks.push(chunk);
      if ((size += chunk.length) < needed) return;
      let rest = Buffer.concat(chunks);
      while (rest.length >= (needed = PRELUDE_BYTES)) {
        needed = rest.readUInt32BE(0);
        const isSane = needed >= PRELUDE_BYTES + CHECKSUM_BYTES && needed <= MAX_MESSAGE_BYTES;
        if (!isSane) throw new RangeError("Not a frame");
        if (rest.length < needed) break;
        read(rest.subarray(PRELUDE_BYTES + rest.readUInt32BE(4), needed - CHECKSUM_BYTES));
        rest = rest.subarray(needed);
      }
      [chunks, size] = [[rest], rest.length];
    },
  };
}
