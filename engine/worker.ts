/** Drafts one large result, off the thread that relays streams. See `offload.ts`. */
import { draftResult, type Rules } from "./draft.ts";
import type { Result } from "./results/call.ts";

/** A piece of the result's text, or last of all the rest of the job. */
export type Message = string | { result: Omit<Result, "text">; rules: Rules };

const scope = self as unknown as Worker;
const pieces: string[] = [];
scope.onmessage = async ({ data }: MessageEvent<Message>): Promise<void> => {
  if (typeof data === "string") return void pieces.push(data);
  const text = pieces.splice(0).join("");
  scope.postMessage(await draftResult({ ...data.result, text }, data.rules));
};
