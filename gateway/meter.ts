import type { Buffer } from "node:buffer";
import { Framing } from "./framing.ts";
import { Json } from "./json.ts";
import type { Protocol, Usage } from "./protocols/protocol.ts";

/** How Claude refuses reasoning whose history has changed, on every host that serves it. */
const PREFIX_REFUSAL = "bound to a different conversation";

/**
 * Relays a response chunk by chunk, and reads its usage on the way. `done` is called once, however
 * it ends. A cut upstream stays an error, and a client that leaves cancels the upstream.
 * `prefixFaults` counts the provider's signals that the history differs from what it saw before.
 */
export function metered(
  response: Response,
  protocol: Protocol,
  done: (usage: Usage | undefined, prefixFaults: number) => void,
): ReadableStream<Uint8Array> | null {
  if (!response.body || !(response.ok || response.status === 400)) {
    done(undefined, 0);
    return response.body;
  }
  let usage: Usage | undefined, prefixFaults = 0;
  const readRefusal = (message: Buffer): void => {
    if (message.includes(PREFIX_REFUSAL)) prefixFaults = 1;
  };
  const readUsage = (message: Buffer): void => {
    const json = Json.parse(message);
    // Without SSE, Gemini streams its events as the elements of one array.
    for (const event of json.list) {
      const { prefixFaults: faults, ...counts } = protocol.usage(event) ?? {};
      prefixFaults = faults ?? prefixFaults;
      for (const [name, count] of Object.entries(counts)) {
        if (count === undefined) continue;
        usage ??= { input: 0, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 0 };
        usage[name as keyof Usage] = count;
      }
    }
  };
  const framing = new Framing(response.ok ? readUsage : readRefusal);
  let finished = false;
  const finish = (): void => {
    if (finished) return;
    finished = true;
    framing.end();
    done(usage, prefixFaults);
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
        framing.feed(value);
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
