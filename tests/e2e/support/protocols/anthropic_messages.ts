import { events, newId, type Turn } from "./protocol.ts";

export const anthropicMessages = {
  path: /\/v1\/messages$/,
  tools: (body) => (body.tools ?? []).map(({ name }) => name),
  results: (body) =>
    body.messages.flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result").map(({ content }) => content),
  reply(turn: Turn, { model }) {
    const usage = { input_tokens: 100, output_tokens: 10 };
    const [content_block, delta, stop_reason] = typeof turn === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: turn }, "end_turn"]
      : [
        { type: "tool_use", id: newId("toolu"), name: turn.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
        "tool_use",
      ];
    const id = newId("msg");
    const message = { id, type: "message", role: "assistant", model, content: [], usage };
    return events(
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    );
  },
};
