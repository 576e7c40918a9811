import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { HANDLE, logTurn, Rig } from "./rig.ts";

const [dialect] = DIALECTS;
const body = JSON.stringify(dialect.request([logTurn(1)], TOOLS));
const MIB = 1024 ** 2;

Deno.test("a dying upstream is an error, a slow one holds up no other, and a retry is the same", async () => {
  const received = [];
  const stalled = Promise.withResolvers();
  const OK = "HTTP/1.1 200 OK\r\n";
  const deaths = {
    silent: "",
    "not HTTP": "220 ready\r\n",
    "in the headers": `${OK}content-le`,
    "short of its length": `${OK}content-length: 99\r\n\r\n{"usage":`,
    "in a chunk": `${OK}transfer-encoding: chunked\r\n\r\nff\r\ndata: {`,
    "in bad gzip": `${OK}content-encoding: gzip\r\ncontent-length: 12\r\n\r\nnot any gzip`,
  };
  await using server = createServer(async (request, response) => {
    received.push(Buffer.concat(await request.toArray()).toString());
    const fate = request.headers["x-fate"];
    if (fate in deaths) request.socket.end(deaths[fate]);
    else if (fate === "slow") stalled.resolve(response);
    else response.end("fine");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  await using rig = new Rig();
  const gateway = await rig.gateway({ upstream: `http://127.0.0.1:${server.address().port}` });
  const post = (fate) => gateway.post(body, { headers: { "x-fate": fate } });

  const slow = post("slow");
  const waiting = await stalled.promise;
  for (const [fate, bytes] of Object.entries(deaths)) {
    const answer = post(fate).then((response) => response.text());
    if (bytes.includes("\r\n\r\n")) await assert.rejects(answer, fate);
    else assert.match(dialect.errorMessage(JSON.parse(await answer)), /cannot reach 127\.0\.0\.1/);
  }
  assert.equal(await (await post("well")).text(), "fine");
  waiting.end("late");
  assert.equal(await (await slow).text(), "late");
  assert.match(received[0], HANDLE);
  assert.deepEqual(received, Array(Object.keys(deaths).length + 2).fill(received[0]));
});

/** One zstd frame of blocks that each say "128 KiB of spaces", as RFC 8878 lays them out. */
function zstdBomb(mebibytes) {
  const blocks = Array.from({ length: mebibytes * 8 }, () => [2, 0, 0x10, 32]);
  return Buffer.from([[0x28, 0xb5, 0x2f, 0xfd, 0, 0x58], blocks, [1, 0, 0]].flat(2));
}

Deno.test("a request that would unpack to gigabytes is forwarded as it came", async () => {
  await using rig = new Rig();
  const gateway = await rig.gateway();
  const spaces = gzipSync(" ".repeat(8 * MIB));
  for (
    const [encoding, bomb] of [
      ["gzip", Buffer.concat([gzipSync(body), ...Array(512).fill(spaces)])],
      ["zstd", zstdBomb(4096)],
      ["zstd", Buffer.concat([zstdCompressSync(body), zstdBomb(4096)])],
      ["gzip", gzipSync(`[${"0,".repeat(20 * MIB)}0]`, { level: 1 })],
      ["gzip", gzipSync("[".repeat(40 * MIB), { level: 1 })],
    ]
  ) {
    const response = await gateway.post(bomb, { headers: { "content-encoding": encoding } });
    assert(bomb.equals(await response.bytes()), encoding);
  }
  assert.match((await gateway.send([logTurn(1)]))[0], HANDLE);
});

Deno.test("a response that unpacks to gigabytes is streamed, and never held", async () => {
  const bomb = gzipSync(Buffer.alloc(256 * MIB, "data: x"), { level: 1 });
  await using rig = new Rig(() => new Response(bomb, { headers: { "content-encoding": "gzip" } }));
  const gateway = await rig.gateway();
  // Together these are past the cap on memory. All but one are left unread.
  const [read, ...unread] = await Promise.all(Array.from({ length: 8 }, () => gateway.post(body)));
  let size = 0;
  for await (const chunk of read.body) size += chunk.length;
  assert.equal(size, 256 * MIB);
  for (const response of unread) await response.body.cancel();
});
