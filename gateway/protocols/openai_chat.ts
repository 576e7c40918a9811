import type { Json } from "../json.ts";
import { countAt, isSet, itemsAt, textsOf, withoutCache } from "./fields.ts";
import type { Entry, Protocol } from "./protocol.ts";

/** OpenAI Chat Completions, as OpenAI, Azure and compatible hosts speak it. */
export const openaiChat: Protocol = {
  name: "openai-chat",
  endpoint: (path) => path.endsWith("/chat/completions") ? "inference" : undefined,
  model: (body) => body.get("model")?.string,
  tools: (body) => [
    ...itemsAt(body, "tools").flatMap((tool) => tool.get("function") ?? tool.get("custom") ?? []),
    ...itemsAt(body, "functions"),
  ],
  // OpenRouter can cut the middle out of a long conversation.
  mayForget: (body) => itemsAt(body, "transforms").some((each) => each.string === "middle-out"),
  *entries(body) {
    for (const message of itemsAt(body, "messages")) {
      const role = message.get("role")?.string;
      if (role === "assistant") {
        yield { kind: "assistant" };
        yield* itemsAt(message, "tool_calls").map(callOf);
        const legacy = message.get("function_call");
        if (isSet(legacy)) yield functionCall(legacy);
      } else if (role === "tool" || role === "function") {
        yield {
          kind: "result",
          id: message.get("tool_call_id")?.string,
          name: message.get("name")?.string,
          texts: textsOf(message.get("content"), "text"),
        };
      }
    }
  },
  usage(message) {
    const usage = message.get("usage"), details = usage?.get("prompt_tokens_details");
    return withoutCache({
      input: countAt(usage, "prompt_tokens"),
      cacheRead: countAt(details, "cached_tokens") ?? countAt(usage, "prompt_cache_hit_tokens"),
      cacheWrite: countAt(details, "cache_write_tokens"),
      output: countAt(usage, "completion_tokens"),
    });
  },
  error: (status, message) => ({
    error: {
      message,
      type: status < 500 ? "invalid_request_error" : "server_error",
      param: null,
      code: null,
    },
  }),
};

function callOf(call: Json): Entry {
  const id = call.get("id")?.string, custom = call.get("custom");
  const name = custom?.get("name")?.string;
  if (name === undefined) return functionCall(call.get("function"), id);
  return { kind: "call", id, name, input: custom!.get("input") };
}

function functionCall(call?: Json, id?: string): Entry {
  const name = call?.get("name")?.string ?? "";
  return { kind: "call", id, name, input: call?.get("arguments"), isEncoded: true };
}
