import { amongParts } from "../images.ts";
import type { Json } from "../json.ts";
import {
  countAt,
  isSet,
  itemsAt,
  prefixFaultsOf,
  textsOf,
  typeOf,
  withoutCache,
} from "./fields.ts";
import { openaiChat } from "./openai_chat.ts";
import type { Entry, Protocol } from "./protocol.ts";
import { type ToolChange, toolsAfter } from "./tool_changes.ts";

/** The calls that the agent answers with text: where their input is, and a built-in tool's name. */
const CALLS: ReadonlyMap<string, { input: string; name?: string }> = new Map([
  ["function_call", { input: "arguments" }],
  ["custom_tool_call", { input: "input" }],
  ["shell_call", { input: "action", name: "shell" }],
  ["local_shell_call", { input: "action", name: "local_shell" }],
  ["apply_patch_call", { input: "operation", name: "apply_patch" }],
]);
const TAKES_IMAGES = /^(function_call|custom_tool_call)_output$/;
/** Other items that only a model's turn produces. */
const FROM_MODEL = /^(reasoning|program|mcp_approval_request)$|_call$/;
/** In code mode, Codex withdraws tools in words, as when an MCP server fails on a resume. */
const WITHDRAWAL = /^The following (tools|namespaces) are no longer available\..*(\n- .*)+/gm;

/** OpenAI Responses, which Codex speaks, with an API key or a ChatGPT login. */
export const openaiResponses: Protocol = {
  name: "openai-responses",
  endpoint(path) {
    if (path.endsWith("/responses/input_tokens")) return "counting";
    return /\/responses(\/compact)?$/.test(path) ? "inference" : undefined;
  },
  model: openaiChat.model,
  tools: (body) => toolsAfter(toolChanges(body)),
  mayForget: (body) =>
    isSet(body.get("previous_response_id")) || isSet(body.get("conversation")) ||
    body.get("truncation")?.string === "auto",
  *entries(body) {
    for (const item of itemsAt(body, "input")) {
      const entry = entryOf(item);
      if (entry) yield entry;
    }
  },
  usage(event) {
    const response = event.get("response") ?? event;
    const usage = response.get("usage"), details = usage?.get("input_tokens_details");
    return {
      ...withoutCache({
        input: countAt(usage, "input_tokens"),
        cacheRead: countAt(details, "cached_tokens"),
        cacheWrite: countAt(details, "cache_write_tokens"),
        cacheWriteLong: countAt(details, "cache_write_tokens_details", "ttl_12h_tokens"),
        output: countAt(usage, "output_tokens"),
      }),
      prefixFaults: prefixFaultsOf(response),
    };
  },
  error: openaiChat.error,
};

/** Items of the history can change the tools, and code mode lists its tools nowhere else. */
function* toolChanges(body: Json): Iterable<ToolChange> {
  yield { add: itemsAt(body, "tools") };
  for (const item of itemsAt(body, "input")) {
    const type = typeOf(item), tools = item.get("tools");
    if (type === "additional_tools" || type === "tool_search_output") yield { add: tools?.items };
    if (item.get("role")?.string === "developer") yield { remove: withdrawnIn(item) };
    if (type !== "configuration_update") continue;
    const replaces = isSet(tools?.get("replace"));
    yield {
      remove: replaces ? "all" : itemsAt(tools, "remove").map((tool) => tool.get("name")?.string),
      add: itemsAt(tools, replaces ? "replace" : "add")
        .flatMap((entry) => entry.get("definition") ?? entry.get("reference") ?? []),
    };
  }
}

function withdrawnIn(message: Json): string[] {
  if (!message.raw.includes("no longer available")) return [];
  return textsOf(message.get("content"), "input_text")
    .flatMap((text) => text?.string?.match(WITHDRAWAL) ?? [])
    .flatMap((list) => list.split("\n- ").slice(1))
    .map((name) => name.split(".").at(-1)!);
}

function entryOf(item: Json): Entry | undefined {
  const id = item.get("call_id")?.string, role = item.get("role")?.string;
  const type = typeOf(item) ?? (role ? "message" : "item_reference");
  const isFromProgram = typeOf(item.get("caller")) === "program";
  const call = CALLS.get(type);
  if (call) {
    const name = call.name ?? item.get("name")?.string ?? "";
    const isEncoded = type === "function_call";
    return { kind: "call", id, name, input: item.get(call.input), isEncoded, isFromProgram };
  }
  if (CALLS.has(type.replace(/_output$/, ""))) {
    return {
      kind: "result",
      id: type === "local_shell_call_output" ? id ?? item.get("id")?.string : id,
      name: item.get("name")?.string,
      texts: isFromProgram ? [] : outputsOf(type, item.get("output")),
      isError: item.get("status")?.string === "failed",
      placeImages: TAKES_IMAGES.test(type)
        ? amongParts(item.get("output"), "input_text", image)
        : undefined,
    };
  }
  // A reference stands for an item that the provider produced and stored. Its id tells the kind.
  const isReference = type === "item_reference";
  if (type === "compaction" || (isReference && item.get("id")?.string?.startsWith("cmp_"))) {
    return { kind: "compaction" };
  }
  const isAssistant = role === "assistant" || isReference || FROM_MODEL.test(type);
  return isAssistant ? { kind: "assistant" } : undefined;
}

function image(png: string): object {
  return { type: "input_image", image_url: `data:image/png;base64,${png}`, detail: "high" };
}

function outputsOf(type: string, output?: Json): (Json | undefined)[] {
  if (type !== "shell_call_output") return textsOf(output, "input_text");
  return (output?.items ?? []).flatMap((each) => [each.get("stdout"), each.get("stderr")]);
}
