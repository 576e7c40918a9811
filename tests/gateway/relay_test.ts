import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32, gzipSync, zstdCompressSync } from "node:zlib";
import { MAX_BODY_BYTES } from "../../gateway/body.ts";
import { DIALECTS } from "../support/dialects.ts";
import { testGateway, TOOLS } from "../support/gateway.ts";
import { openStream, sse } from "../support/provider.ts";
import { serviceLog, shell } from "../support/samples.ts";

const [dialect] = DIALECTS;
const turn = shell("./serve", serviceLog());
const body = JSON.stringify(dialect.request([turn], TOOLS));

Deno.test("a cut stream stays an error", async () => {
  const stream = openStream();
  await using gateway = testGateway({ answer: () => stream.response });
  stream.write(": ping\n\n");
  const reader = (await gateway.post(body)).body.getReader();
  await reader.read();
  stream.cut();
  await assert.rejects(reader.read());
  const { requests, withoutUsage } = await gateway.ledger.totals();
  assert.deepEqual([requests, withoutUsage, gateway.provider.received.length], [1, 1, 1]);
});

Deno.test("a client that leaves cancels the upstream", async () => {
  const stream = openStream();
  await using gateway = testGateway({ answer: () => stream.response });
  stream.write(": ping\n\n");
  const reader = (await gateway.post(body)).body.getReader();
  assert((await reader.read()).value);
  await reader.cancel();
  await stream.cancelled;
});

Deno.test("a client that leaves a small request before the headers cancels the upstream", async () => {
  const client = new AbortController();
  const cancelled = Promise.withResolvers();
  const answer = ({ signal }) => {
    signal.addEventListener("abort", () => cancelled.resolve(new Response()));
    client.abort();
    return cancelled.promise;
  };
  await using gateway = testGateway({ answer });
  await assert.rejects(gateway.post(null, { signal: client.signal }));
  await cancelled.promise;
});

// After a body that took several reads, Deno.serve notices a disconnect only when it writes.
Deno.test("a client that left a large request cancels the upstream once it streams", async () => {
  const client = new AbortController();
  const stream = openStream();
  await using gateway = testGateway({ answer: () => (client.abort(), stream.response) });
  await assert.rejects(gateway.post(body, { signal: client.signal }));
  let cancelled = false;
  stream.cancelled.then(() => cancelled = true);
  for (let pings = 0; pings < 1000 && !cancelled; pings++) {
    stream.write(": ping\n\n");
    await sleep(5);
  }
  if (!cancelled) stream.close();
  assert(cancelled);
});

Deno.test("each ping is relayed at once, and a stream has no deadline", async () => {
  // Every timer that the gateway sets fires at once, as if hours had passed.
  const [{ setTimeout }, { timeout }] = [globalThis, AbortSignal];
  using timers = new DisposableStack();
  timers.defer(() => void (globalThis.setTimeout = setTimeout, AbortSignal.timeout = timeout));
  globalThis.setTimeout = (callback) => setTimeout(callback, 0);
  AbortSignal.timeout = () => timeout.call(AbortSignal, 0);

  const stream = openStream();
  await using gateway = testGateway({ answer: () => stream.response });
  stream.write(":");
  const reader = (await gateway.post(body)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let i = 0; i < 20; i++) {
    assert.equal((await reader.read()).value, ":");
    await sleep(2);
    if (i < 19) stream.write(":");
  }
  stream.close();
  assert((await reader.read()).done);
});

Deno.test("a stream's bytes arrive as sent, whatever its events hold", async () => {
  const block = { type: "server_tool_use", id: "s", name: "web_search", input: {} };
  const bytes = new TextEncoder().encode(
    sse({ type: "content_block_start", index: 0, content_block: block }) +
      'event: new_kind\r\ndata: { "usage": 1.50, "partial_json": "{\\"é" \r\n\r\n: end',
  );
  const stream = openStream();
  for (const byte of bytes) stream.write(Uint8Array.of(byte));
  stream.close();
  await using gateway = testGateway({ answer: () => stream.response });
  assert.deepEqual(await (await gateway.post(body)).bytes(), bytes);
});

Deno.test("a WebSocket upgrade gets 426, so that the agent falls back to HTTP", async () => {
  await using gateway = testGateway({ prefix: "/s/abc" });
  const headers = {
    connection: "Upgrade",
    upgrade: "WebSocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": btoa("sixteen letters."),
  };
  const upgrade = request(`${gateway.url}/v1/responses`, { headers, agent: false }).end();
  const [response] = await once(upgrade, "response");
  assert.deepEqual([response.resume().statusCode, gateway.provider.received.length], [426, 0]);
});

Deno.test("a login's headers pass both ways, and a connection's own do not", async () => {
  const answer = () => new Response("", { headers: { "x-codex-turn-state": "turn" } });
  await using gateway = testGateway({ answer });
  const login = { authorization: "Bearer sk-ant-oat-1", "anthropic-beta": "oauth-1,context-1m" };
  const response = await gateway.post(body, { headers: { ...login, "proxy-authorization": "x" } });
  await response.text();
  const [{ headers }] = gateway.provider.received;
  for (const [name, value] of Object.entries(login)) assert.equal(headers.get(name), value);
  assert.equal(headers.get("proxy-authorization"), null);
  assert.equal(response.headers.get("x-codex-turn-state"), "turn");
});

Deno.test("other requests proceed while a result of many megabytes is shortened", async () => {
  await using gateway = testGateway();
  const begun = Promise.withResolvers();
  const views = gateway.engine.views.bind(gateway.engine);
  gateway.engine.views = (...args) => (begun.resolve(), views(...args));
  const large = gateway.send([shell("./serve", serviceLog(1, 100_000))]);
  await begun.promise;
  for (let i = 0; i < 3; i++) await gateway.relay("{}");
  assert.equal(gateway.provider.received.length, 3);
  await large;
});

Deno.test("errors and redirects are relayed as they come, and never resent", async () => {
  for (const status of [307, 400, 429, 529]) {
    const headers = { "retry-after": "7", location: "/elsewhere" };
    await using gateway = testGateway({ answer: () => new Response("no", { status, headers }) });
    const response = await gateway.post(body, { redirect: "manual" });
    assert.deepEqual(
      [response.status, response.headers.get("retry-after"), await response.text()],
      [status, "7", "no"],
    );
    assert.equal(gateway.provider.received.length, 1);
    assert.equal((await gateway.ledger.totals()).savedTokens, 0);
  }
});

Deno.test("a gzipped response arrives readable", async () => {
  const answer = () => new Response(gzipSync("hello"), { headers: { "content-encoding": "gzip" } });
  await using gateway = testGateway({ answer });
  assert.equal(await (await gateway.post(body)).text(), "hello");
});

Deno.test("a body that cannot be parsed is forwarded untouched, and counted", async () => {
  await using gateway = testGateway();
  const bodies = [body.slice(0, -1), "", new Uint8Array([0xff, 0, 1])];
  for (const bad of bodies) {
    assert.deepEqual((await gateway.relay(bad)).bytes, await new Blob([bad]).bytes());
  }
  assert.equal((await gateway.ledger.totals()).reasons["unreadable-body"], bodies.length);
});

Deno.test("a body over 64 MiB is forwarded untouched, with or without a length", async () => {
  await using gateway = testGateway();
  const huge = body + " ".repeat(MAX_BODY_BYTES);
  for (const each of [huge, new Blob([huge]).stream()]) {
    assert((await gateway.relay(each)).text === huge);
  }
  assert.equal((await gateway.ledger.totals()).reasons["body-too-large"], 2);
});

Deno.test("a result of several megabytes is shortened and comes back exactly, with or without a length", async () => {
  await using gateway = testGateway();
  for (const [seed, asBody] of [[1, String], [2, (text) => new Blob([text]).stream()]]) {
    const log = serviceLog(seed, 70_000).replaceAll(" ms", " µs 🦴");
    const sent = JSON.stringify(dialect.request([shell("./serve", log)], TOOLS));
    const [view] = dialect.results(JSON.parse((await gateway.relay(asBody(sent))).text));
    assert(view.length < 10_000 && await gateway.engine.retrieve(view) === log);
  }
});

Deno.test("a new result is not taken for another with the same id, length and checksum", async () => {
  await using gateway = testGateway();
  const bySum = new Map();
  const resultOf = (id) => shell("./serve", `${turn.text}\nERROR token ${id} is refused`);
  let pair;
  for (let n = 0; !pair; n++) {
    const id = hash("md5", `${n}`), sum = crc32(id);
    if (bySum.has(sum)) pair = [bySum.get(sum), id];
    bySum.set(sum, id);
  }
  for (const id of pair) assert((await gateway.send([resultOf(id)]))[0].includes(id));
});

Deno.test("a body arrives whole although its upstream answers before reading it", async () => {
  const arrival = Promise.withResolvers();
  const upstream = createServer((incoming, outgoing) => {
    outgoing.writeHead(200).write("{");
    sleep(50).then(() => text(incoming)).then(arrival.resolve).then(() => outgoing.end("}"));
  }).listen(0, "127.0.0.1");
  await once(upstream, "listening");
  await using gateway = testGateway({
    upstreams: { anthropic: `http://127.0.0.1:${upstream.address().port}` },
  });
  const sent = JSON.stringify({ model: "m", system: "word ".repeat(4e6), messages: [] });
  await (await gateway.post(sent)).text();
  assert(await arrival.promise === sent);
  upstream.close().closeAllConnections();
});

Deno.test("a large upload that is dropped goes nowhere", async () => {
  await using gateway = testGateway();
  const headers = { "content-length": 9e6 };
  const upload = request(gateway.url + dialect.path, { method: "POST", headers, agent: false });
  await new Promise((resolve) => upload.on("error", () => {}).write(body.padEnd(5e6), resolve));
  upload.destroy();
  await gateway.restart();
  assert.deepEqual(gateway.provider.received, []);
});

Deno.test("a result that the agent has rewritten at the same length gets no stale view", async () => {
  await using gateway = testGateway();
  const rewritten = shell("./serve", turn.text.replace("seg-7f3a", "seg-9c1d"));
  await gateway.send([turn]);
  assert.deepEqual(await gateway.send([rewritten, shell("true", "ok")]), [rewritten.text, "ok"]);
});

for (const [encoding, pack] of [["gzip", gzipSync], ["zstd", zstdCompressSync]]) {
  const headers = { "content-encoding": encoding };

  Deno.test(`a ${encoding} body is shortened, and its headers match its bytes`, async () => {
    await using gateway = testGateway();
    const received = await gateway.relay(pack(body), { headers });
    assert.equal(received.headers.get("content-encoding"), null);
    assert.match(dialect.results(JSON.parse(received.text))[0], /ccr_/);
  });

  Deno.test(`a cut or exploding ${encoding} body is forwarded untouched`, async () => {
    await using gateway = testGateway();
    for (const packed of [pack(body).subarray(0, 900), pack(body + " ".repeat(MAX_BODY_BYTES))]) {
      const received = await gateway.relay(packed, { headers });
      assert.deepEqual([received.bytes, received.headers.get("content-encoding")], [
        new Uint8Array(packed),
        encoding,
      ]);
    }
  });
}

Deno.test("the upstream's path is kept, and unknown paths go to it", async () => {
  await using gateway = testGateway();
  await gateway.restart({
    prefix: "/s/abc",
    upstreams: { anthropic: `${gateway.provider.url}/team/` },
  });
  for (const path of ["/v1/models?limit=2", "/anthropic/v1/models?limit=2"]) {
    assert.equal(
      (await gateway.relay(null, { path, method: "GET" })).path,
      "/team/v1/models?limit=2",
    );
  }
});

Deno.test("another prefix, host or origin gets nothing", async () => {
  await using gateway = testGateway({ prefix: "/s/abc" });
  const statusOf = (url, headers) =>
    new Promise((resolve) =>
      request(url, { headers, agent: false }, (r) => resolve(r.resume().statusCode)).end()
    );
  assert.equal(await statusOf(`${gateway.url}d/v1/models`), 404);
  assert.equal(await statusOf(`${gateway.url}/v1/models`, { host: "rebound.example" }), 403);
  assert.equal(await statusOf(`${gateway.url}/v1/models`, { origin: "https://page.example" }), 403);
  assert.equal(gateway.provider.received.length, 0);
});

Deno.test("a retrieval counts against the saving", async () => {
  await using gateway = testGateway();
  await gateway.send([turn]);
  const before = (await gateway.ledger.totals()).savedTokens;
  await gateway.send([turn, { name: TOOLS[1], input: {}, text: turn.text }]);
  const { savedTokens, retrievals } = await gateway.ledger.totals();
  assert(savedTokens < before);
  assert.equal(retrievals, 1);
});

Deno.test("a retrieval that comes as two texts counts once", async () => {
  await using gateway = testGateway();
  const request = dialect.request([turn, { name: TOOLS[1], input: {}, text: turn.text }], TOOLS);
  request.messages.at(-1).content[0].content.unshift({ type: "text", text: "Output:" });
  await gateway.relay(JSON.stringify(request));
  assert.equal((await gateway.ledger.totals()).retrievals, 1);
});
