/** Drafts one large result, off the thread that relays streams. See `offload.ts`. */
import { draftResult, type Rules } from "./draft.ts";
import type { Result } from "./results/call.ts";

const scope = self as unknown as Worker;
scope.onmessage = async (
  { data }: MessageEvent<{ result: Result; rules: Rules }>,
): Promise<void> => {
  scope.postMessage(await draftResult(data.result, data.rules));
};
