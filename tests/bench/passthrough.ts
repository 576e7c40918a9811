// The baseline: a relay that holds each body, as a gateway must, and looks at nothing.
const [upstream] = Deno.args;

Deno.serve({
  hostname: "127.0.0.1",
  port: 0,
  onListen: ({ hostname, port }) => console.log(`http://${hostname}:${port}`),
}, async (request) => {
  const target = new URL(new URL(request.url).pathname, upstream);
  return fetch(target, { method: "POST", headers: request.headers, body: await request.bytes() });
});
