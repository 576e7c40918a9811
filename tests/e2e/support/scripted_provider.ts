/** What the model does in one turn: a text, or a tool call. */
type Turn = string | { name: string; input: object };

/** An Anthropic endpoint on loopback. Each of the agent's turns takes the script's next step. */
export function scriptedProvider(...script) {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    if (!pathname.endsWith("/v1/messages")) return new Response(null, { status: 404 });
    const body = await request.json();
    // Titles and other side requests list no tools.
    if (!body.tools?.length) return reply(body.model, "ok");
    const results = body.messages.flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result").map(({ content }) => content);
    const seen = { path: pathname, headers: new Headers(request.headers), body, results };
    requests.push(seen);
    const step = script.shift() ?? "done";
    return reply(body.model, typeof step === "function" ? await step(seen) : step);
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** A call of Claude Code's shell tool. */
export function bash(command: string): Turn {
  return { name: "Bash", input: { command } };
}

function reply(model: string, turn: Turn): Response {
  const id = crypto.randomUUID().replaceAll("-", "");
  const usage = { input_tokens: 100, output_tokens: 10 };
  const [content_block, delta, stop_reason] = typeof turn === "string"
    ? [{ type: "text", text: "" }, { type: "text_delta", text: turn }, "end_turn"]
    : [
      { type: "tool_use", id: `toolu_${id}`, name: turn.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
      "tool_use",
    ];
  const message = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  const events = [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
  const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return new Response(text.join(""), { headers: { "content-type": "text/event-stream" } });
}
