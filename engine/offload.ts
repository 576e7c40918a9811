import type { Draft, Rules } from "./draft.ts";
import { inPieces, pause } from "./pace.ts";
import type { Message } from "./worker.ts";
import type { Result } from "./results/call.ts";

/** Drafts a result in a worker, which is stopped at the deadline. */
export async function draftInWorker(
  result: Result,
  rules: Rules,
  deadlineMs: number,
): Promise<Draft> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const { promise, resolve } = Promise.withResolvers<Draft>();
  const timer = setTimeout(() => resolve("overran"), deadlineMs);
  worker.onmessage = ({ data }: MessageEvent<Draft>): void => resolve(data);
  worker.onerror = (event: ErrorEvent): void => {
    event.preventDefault();
    resolve("compressor-failed");
  };
  try {
    const { call, isError } = result,
      post = (message: Message): void => worker.postMessage(message);
    await pause(result.text.length);
    await inPieces(result, post);
    post({ result: { call, isError }, rules });
    return await promise;
  } finally {
    clearTimeout(timer);
    worker.terminate();
  }
}
