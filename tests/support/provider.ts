/** A provider on loopback that keeps what it receives. */
export function mockProvider(answer = (_request, _received) => Response.json({ content: [] })) {
  const received = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const bytes = await request.bytes();
    const { pathname, search } = new URL(request.url);
    const text = new TextDecoder().decode(bytes);
    received.push({
      method: request.method,
      path: pathname + search,
      headers: new Headers(request.headers),
      bytes,
      text,
    });
    return answer(request, received.at(-1));
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    received,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** A streamed response that the test writes to. */
export function openStream(headers = { "content-type": "text/event-stream" }) {
  const cancelled = Promise.withResolvers();
  let controller;
  const body = new ReadableStream({
    start: (c) => void (controller = c),
    cancel: cancelled.resolve,
  });
  return {
    response: new Response(body, { headers }),
    cancelled: cancelled.promise,
    write: (data) =>
      controller.enqueue(typeof data === "string" ? new TextEncoder().encode(data) : data),
    close: () => controller.close(),
    cut: () => controller.error(new Error("the test cut this stream")),
  };
}

/** One server-sent event. */
export const sse = (data) =>
  `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
