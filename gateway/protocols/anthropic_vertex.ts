import { anthropicMessages } from "./anthropic_messages.ts";
import { modelIn } from "./fields.ts";
import type { Protocol } from "./protocol.ts";

const PATH = /\/publishers\/anthropic\/models\/([^/]+)(?::|%3A)(?:rawPredict|streamRawPredict)$/;

/** Anthropic Messages on Vertex AI, where the path names the model. */
export const anthropicVertex: Protocol = {
  ...anthropicMessages,
  name: "anthropic-vertex",
  endpoint(path) {
    const model = PATH.exec(path)?.[1];
    if (!model) return undefined;
    return model === "count-tokens" ? "counting" : "inference";
  },
  model: (body, path) => body.get("model")?.string ?? modelIn(path, PATH),
};
