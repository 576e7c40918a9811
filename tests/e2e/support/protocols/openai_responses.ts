import { events, newId, type Turn } from "./protocol.ts";

export const openaiResponses = {
  path: /\/responses$/,
  // Codex's code mode lists its tools in an item of the input.
  tools: (body) =>
    [body, ...itemsOf(body, /^additional_tools$/)].flatMap(({ tools }) => tools ?? [])
      .flatMap((tool) => tool.tools ?? tool).map(({ name, type }) => name ?? type),
  results: (body) => itemsOf(body, /_call_output$/).map(({ output }) => output),
  reply(turn: Turn, { model }) {
    const item = itemFor(turn);
    const response = { id: newId("resp"), object: "response", created_at: 1, model };
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    const at = { output_index: 0, item_id: item.id, content_index: 0 };
    const part = { type: "output_text", text: "", annotations: [] };
    const deltas = typeof turn !== "string" ? [] : [
      { type: "response.content_part.added", ...at, part },
      { type: "response.output_text.delta", ...at, delta: turn },
    ];
    const begun = typeof turn === "string" ? { ...item, content: [] } : item;
    return events(
      { type: "response.created", response },
      { type: "response.output_item.added", output_index: 0, item: begun },
      ...deltas,
      { type: "response.output_item.done", output_index: 0, item },
      {
        type: "response.completed",
        response: { ...response, status: "completed", output: [item], usage },
      },
    );
  },
};

function itemsOf({ input }, type: RegExp) {
  return [input].flat().filter((item) => type.test(item.type));
}

function itemFor(turn: Turn) {
  const status = "completed";
  if (typeof turn === "string") {
    const content = [{ type: "output_text", text: turn, annotations: [] }];
    return { type: "message", id: newId("msg"), role: "assistant", status, content };
  }
  const { input, ...names } = turn;
  const call = { call_id: newId("call"), status, ...names };
  return typeof input === "string"
    ? { type: "custom_tool_call", id: newId("ctc"), ...call, input }
    : { type: "function_call", id: newId("fc"), ...call, arguments: JSON.stringify(input) };
}
