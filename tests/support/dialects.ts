import { sse } from "./provider.ts";

export const USAGE = { input: 11, cacheRead: 2000, cacheWrite: 300, cacheWriteLong: 0, output: 42 };

const anthropicUsage = {
  input_tokens: 11,
  cache_read_input_tokens: 2000,
  cache_creation_input_tokens: 300,
};

/** How each wire format spells a conversation, and a reply that reports USAGE. */
export const DIALECTS = [{
  name: "anthropic-messages",
  upstream: "anthropic",
  path: "/v1/messages?beta=true",
  countingPath: "/v1/messages/count_tokens?beta=true",
  request: (turns, tools) => ({
    model: "claude-test",
    system: [{ type: "text", text: "Be brief.", cache_control: { type: "ephemeral", ttl: "1h" } }],
    tools: tools.map((name) => ({ name, input_schema: { type: "object" } })),
    messages: [
      { role: "user", content: "a private prompt" },
      ...turns.flatMap(({ name, input, text }, i) => [{
        role: "assistant",
        content: [
          { type: "thinking", thinking: "hm", signature: `signed-${i}` },
          { type: "tool_use", id: `call_${i}`, name, input },
        ],
      }, {
        role: "user",
        content: [{
          type: "tool_result",
          tool_use_id: `call_${i}`,
          content: i % 2 ? [{ type: "text", text }] : text,
          ...(i === turns.length - 1 && { cache_control: { type: "ephemeral" } }),
        }],
      }]),
    ],
  }),
  results: ({ messages }) =>
    messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result")
      .map(({ content }) => typeof content === "string" ? content : content[0].text),
  reply: { type: "message", content: [], usage: { ...anthropicUsage, output_tokens: 42 } },
  events: [
    { type: "message_start", message: { usage: { ...anthropicUsage, output_tokens: 1 } } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "hi" } },
    { type: "message_delta", usage: { input_tokens: null, output_tokens: 42 } },
    { type: "message_stop" },
  ].map(sse),
  errorMessage: ({ type, error }) =>
    type === "error" && error.type === "api_error" && error.message,
}];
