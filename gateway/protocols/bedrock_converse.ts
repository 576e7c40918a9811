import type { Json } from "../json.ts";
import { anthropicBedrock } from "./anthropic_bedrock.ts";
import { countAt, itemsAt, modelIn, sumOf } from "./fields.ts";
import type { Entry, Protocol } from "./protocol.ts";

const PATH = /\/model\/(.+)\/(converse|converse-stream|count-tokens)$/;

/** Bedrock Converse. Its `count-tokens` takes either a Converse or an InvokeModel request. */
export const bedrockConverse: Protocol = {
  name: "bedrock-converse",
  endpoint(path) {
    const action = PATH.exec(path)?.[2];
    if (!action) return undefined;
    return action === "count-tokens" ? "counting" : "inference";
  },
  model: (_, path) => modelIn(path, PATH),
  tools: (body) =>
    itemsAt(requestOf(body).get("toolConfig"), "tools").flatMap((tool) =>
      tool.get("toolSpec") ?? []
    ),
  mayForget(body) {
    const native = requestOf(body).get("additionalModelRequestFields");
    return native !== undefined && anthropicBedrock.mayForget(native);
  },
  *entries(body) {
    for (const message of itemsAt(requestOf(body), "messages")) {
      // A result in the assistant's own turn comes from a tool that the provider ran.
      const isAssistant = message.get("role")?.string === "assistant";
      if (isAssistant) yield { kind: "assistant" };
      for (const block of itemsAt(message, "content")) {
        const member = block.get(isAssistant ? "toolUse" : "toolResult");
        if (member) yield isAssistant ? callOf(member) : resultOf(member);
      }
    }
  },
  enclosed(body) {
    const base64 = body.get("input")?.get("invokeModel")?.get("body");
    return base64 && { protocol: anthropicBedrock, base64 };
  },
  usage(message) {
    const usage = message.get("usage");
    const long = itemsAt(usage, "cacheDetails").filter((each) => each.get("ttl")?.string === "1h");
    return {
      input: countAt(usage, "inputTokens"),
      cacheRead: countAt(usage, "cacheReadInputTokens"),
      cacheWrite: countAt(usage, "cacheWriteInputTokens"),
      cacheWriteLong: sumOf(long.map((each) => countAt(each, "inputTokens"))),
      output: countAt(usage, "outputTokens"),
    };
  },
  error: anthropicBedrock.error,
};

function requestOf(body: Json): Json {
  return body.get("input")?.get("converse") ?? body;
}

function callOf(use: Json): Entry {
  const name = use.get("name")?.string ?? "";
  return { kind: "call", id: use.get("toolUseId")?.string, name, input: use.get("input") };
}

function resultOf(result: Json): Entry {
  return {
    kind: "result",
    id: result.get("toolUseId")?.string,
    texts: itemsAt(result, "content").map((part) => part.get("text")),
    isError: result.get("status")?.string === "error",
  };
}
