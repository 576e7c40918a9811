import { events, newId, type Turn } from "./protocol.ts";

export const openaiChat = {
  path: /\/chat\/completions$/,
  tools: (body) => (body.tools ?? []).map((tool) => tool.function.name),
  results: (body) => body.messages.filter(({ role }) => role === "tool").map((m) => m.content),
  reply(turn: Turn, { model }) {
    const call = ({ name, input }) => ({
      index: 0,
      id: newId("call"),
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    });
    const [delta, finish_reason] = typeof turn === "string"
      ? [{ content: turn }, "stop"]
      : [{ tool_calls: [call(turn)] }, "tool_calls"];
    const chunk = { id: newId("chatcmpl"), object: "chat.completion.chunk", created: 1, model };
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    return events(
      { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    );
  },
};
