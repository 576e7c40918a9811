import { Buffer } from "node:buffer";
import { createParser } from "eventsource-parser";
import { encode } from "../engine/text.ts";
import { Json } from "./json.ts";
import type { Protocol, Usage } from "./protocols/protocol.ts";

/** A response or event past this size is relayed unread, and its usage is unknown. */
const MAX_MESSAGE_BYTES = 16 * 1024 ** 2;

/** Cuts a response's bytes into JSON messages. */
interface Framing {
  feed(chunk: Uint8Array): void;
  end(): void;
}

/**
 * Relays a response chunk by chunk, and reads its usage on the way. `done` is called once, however
 * it ends. A cut upstream stays an error, and a client that leaves cancels the upstream.
 */
export function metered(
  response: Response,
  protocol: Protocol,
  done: (usage?: Usage) => void,
): ReadableStream<Uint8Array> | null {
  if (!response.body || !response.ok) {
    done();
    return response.body;
  }
  let usage: Usage | undefined;
  const read = (message: Uint8Array): void => {
    const counts = Object.entries(protocol.usage(Json.parse(message)) ?? {});
    for (const [name, count] of counts.filter(([, count]) => count !== undefined)) {
      usage ??= { input: 0, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 0 };
      usage[name as keyof Usage] = count;
    }
  };
  const isStream = response.headers.get("content-type")?.includes("event-stream");
  let framing: Framing | undefined = isStream ? events(read) : whole(read);
  let finished = false;
  /** What cannot be read is relayed all the same. */
  const attempt = (step: (framing: Framing) => void): void => {
    try {
      if (framing) step(framing);
    } catch {
      framing = undefined;
    }
  };
  const finish = (): void => {
    if (finished) return;
    finished = true;
    attempt((framing) => framing.end());
    done(usage);
  };
  const reader = response.body.getReader();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { value } = await reader.read().catch((error) => {
        finish();
        throw error;
      });
      if (finished) return;
      if (value) {
        controller.enqueue(value);
        attempt((framing) => framing.feed(value));
      } else {
        finish();
        controller.close();
      }
    },
    cancel(reason): Promise<void> {
      finish();
      return reader.cancel(reason);
    },
  });
}

function events(read: (message: Uint8Array) => void): Framing {
  const decoder = new TextDecoder();
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent: ({ data }) => data.includes('"usage') && read(encode(data)),
  });
  return {
    feed: (chunk) => parser.feed(decoder.decode(chunk, { stream: true })),
    end: () => parser.feed("\n\n"),
  };
}

function whole(read: (message: Uint8Array) => void): Framing {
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
