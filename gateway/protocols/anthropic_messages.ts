import { amongParts } from "../images.ts";
import type { Json } from "../json.ts";
import { countAt, itemsAt, prefixFaultsOf, sumOf, textsOf, typeOf } from "./fields.ts";
import type { Entry, Protocol } from "./protocol.ts";
import { type ToolChange, toolsAfter } from "./tool_changes.ts";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
};

/** Other APIs keep messages under a resource, as in OpenAI's `/threads/ID/messages`. */
const LOOK_ALIKE = /\/(thread|conversation|session|chat|completion)s\/(?!v1\/)[^/]+\/messages$/;
/** Clearing thinking leaves results alone, and a compaction shows in the history. */
const HARMLESS_EDIT = /^(clear_thinking|compact)_/;

/** Anthropic Messages. */
export const anthropicMessages: Protocol = {
  name: "anthropic-messages",
  endpoint(path) {
    if (path.endsWith("/messages/count_tokens")) return "counting";
    return path.endsWith("/messages") && !LOOK_ALIKE.test(path) ? "inference" : undefined;
  },
  model: (body) => body.get("model")?.string,
  tools: (body) => toolsAfter(toolChanges(body)),
  mayForget: (body) =>
    typeOf(body.get("thread")) === "continue" ||
    itemsAt(body.get("context_management"), "edits")
      .some((edit) => !HARMLESS_EDIT.test(typeOf(edit) ?? "")),
  *entries(body) {
    for (const message of itemsAt(body, "messages")) {
      if (message.get("role")?.string === "assistant") yield { kind: "assistant" };
      for (const block of itemsAt(message, "content")) yield* entriesOf(block);
    }
  },
  usage(event) {
    const message = event.get("message") ?? event;
    const usage = message.get("usage");
    // A compaction is billed, but the top-level figures leave it out.
    const compactions = itemsAt(usage, "iterations").filter((each) =>
      typeOf(each) === "compaction"
    );
    const count = (...path: string[]): number | undefined =>
      countAt(usage, ...path) === undefined
        ? undefined
        : sumOf([usage, ...compactions].map((each) => countAt(each, ...path)));
    return {
      input: count("input_tokens"),
      cacheRead: count("cache_read_input_tokens"),
      cacheWrite: count("cache_creation_input_tokens"),
      cacheWriteLong: count("cache_creation", "ephemeral_1h_input_tokens"),
      output: count("output_tokens"),
      prefixFaults: prefixFaultsOf(message),
    };
  },
  error: (status, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message },
  }),
};

/** System messages can change the tools, and a compaction repeats the changes that it replaced. */
function* toolChanges(body: Json): Iterable<ToolChange> {
  yield { add: itemsAt(body, "tools") };
  for (const message of itemsAt(body, "messages")) {
    for (const block of itemsAt(message, "content")) {
      for (const change of block.get("tool_changes")?.items ?? [block]) {
        const tool = change.get("tool");
        if (!tool) continue;
        if (typeOf(change) === "tool_addition") yield { add: [tool.get("definition") ?? tool] };
        if (typeOf(change) === "tool_removal") yield { remove: [tool.get("name")?.string] };
      }
    }
  }
}

function image(data: string): object {
  return { type: "image", source: { type: "base64", media_type: "image/png", data } };
}

function entriesOf(block: Json): Entry[] {
  switch (typeOf(block)) {
    case "compaction":
      return [{ kind: "compaction" }];
    case "tool_use":
      return [{
        kind: "call",
        id: block.get("id")?.string,
        name: block.get("name")?.string ?? "",
        input: block.get("input"),
        isFromProgram: (typeOf(block.get("caller")) ?? "direct") !== "direct",
      }];
    case "tool_result":
      return [{
        kind: "result",
        id: block.get("tool_use_id")?.string,
        texts: textsOf(block.get("content"), "text"),
        isError: block.get("is_error")?.raw === "true",
        placeImages: amongParts(block.get("content"), "text", image),
      }];
    default:
      return [];
  }
}
