import type { Json } from "../json.ts";
import { countAt, type Entry, type Protocol } from "./protocol.ts";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
};

/** Clearing thinking leaves results alone, and a compaction shows in the history. */
const HARMLESS_EDIT = /^(clear_thinking|compact)_/;

/** Anthropic Messages. */
export const anthropicMessages: Protocol = {
  name: "anthropic-messages",
  endpoint(path) {
    if (path.endsWith("/messages/count_tokens")) return "counting";
    return path.endsWith("/messages") ? "inference" : undefined;
  },
  model: (body) => body.get("model")?.string,
  tools: (body) => body.get("tools")?.items ?? [],
  mayForget: (body) =>
    body.get("thread")?.get("type")?.string === "continue" ||
    (body.get("context_management")?.get("edits")?.items ?? [])
      .some((edit) => !HARMLESS_EDIT.test(edit.get("type")?.string ?? "")),
  *entries(body) {
    for (const message of body.get("messages")?.items ?? []) {
      if (message.get("role")?.string === "assistant") yield { kind: "assistant" };
      for (const block of message.get("content")?.items ?? []) yield* entriesOf(block);
    }
  },
  usage(message) {
    const usage = (message.get("message") ?? message).get("usage");
    return usage && {
      input: countAt(usage, "input_tokens"),
      cacheRead: countAt(usage, "cache_read_input_tokens"),
      cacheWrite: countAt(usage, "cache_creation_input_tokens"),
      cacheWriteLong: countAt(usage, "cache_creation", "ephemeral_1h_input_tokens"),
      output: countAt(usage, "output_tokens"),
    };
  },
  error: (status, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message },
  }),
};

function entriesOf(block: Json): Entry[] {
  const type = block.get("type")?.string;
  if (type === "compaction") return [{ kind: "compaction" }];
  if (type === "tool_use") {
    const name = block.get("name")?.string ?? "";
    return [{ kind: "call", id: block.get("id")?.string, name, input: block.get("input") }];
  }
  if (type !== "tool_result") return [];
  const id = block.get("tool_use_id")?.string;
  const isError = block.get("is_error")?.raw === "true";
  const content = block.get("content");
  const texts = content?.isString ? [content] : (content?.items ?? [])
    .filter((part) => part.get("type")?.string === "text").map((part) => part.get("text"));
  return texts.flatMap((text) => text?.isString ? [{ kind: "result", id, text, isError }] : []);
}
