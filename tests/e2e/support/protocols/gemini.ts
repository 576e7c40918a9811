import { events, type Turn } from "./protocol.ts";

/** With a Google account, bodies nest under `request` and replies under `response`. */
export const gemini = {
  path: /:(streamG|g)enerateContent$/,
  tools: (body) =>
    ((body.request ?? body).tools ?? []).flatMap((tool) => tool.functionDeclarations ?? [])
      .map(({ name }) => name),
  results: (body) =>
    (body.request ?? body).contents.flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
      .map((response) => response.output ?? response.content ?? response.error),
  reply(turn: Turn, body, path: string) {
    const part = typeof turn === "string"
      ? { text: turn }
      : { functionCall: { name: turn.name, args: turn.input } };
    const response = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    };
    const reply = body.request ? { response } : response;
    return path.includes(":stream") ? events(reply) : Response.json(reply);
  },
};
