import assert from "node:assert/strict";
import { request } from "node:http";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { MAX_BODY_BYTES } from "../../gateway/body.ts";
import { DIALECTS } from "../support/dialects.ts";
import { testGateway, TOOLS } from "../support/gateway.ts";
import { openStream } from "../support/provider.ts";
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
  const bodies = [body.slice(0, -1), "", body.replace("GET", "\\x"), new Uint8Array([0xff, 0, 1])];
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
