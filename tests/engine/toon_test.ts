import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Engine, jsonToToon, toonToJson } from "../../mod.ts";
import { Cli } from "../support/cli.ts";
import { play, shell } from "../support/samples.ts";

const json = JSON.stringify(
  Array.from({ length: 9 }, (_, i) => ({ name: `job-${i}`, retries: i, queued: null })),
);
const viewOf = async (turn, options) => (await play(new Engine(options), [turn]))[0];

Deno.test("JSON comes back from TOON with the same values", () => {
  const value = fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(value, (each) => {
      const text = JSON.stringify(each);
      assert.deepEqual(JSON.parse(toonToJson(jsonToToon(text))), JSON.parse(text));
    }),
    { seed: 3, numRuns: 300 },
  );
});

Deno.test("numbers keep their spelling, and strings that look like them stay strings", () => {
  const text =
    '{"a":[1.0,-0,1e400,-12345678901234567890],"b":"1.0","c":"v 2.50 or 7310000","d":""}';
  assert.equal(toonToJson(jsonToToon(`\ufeff${text}\r\n`)), text);
});

Deno.test("long runs of ids convert, and none is taken for another number", () => {
  const ids = Array.from({ length: 100_000 }, (_, i) => 7_310_000 + i);
  const text = `[${ids},731000000000000,"9731000100000000",1.0]`;
  assert(toonToJson(jsonToToon(text)) === text);
});

Deno.test("an error quotes the input, and gives its true position", () => {
  assert.throws(() => jsonToToon('{"a":1.0, "b":}'), /"a":1\.0, "b":/);
  assert.throws(() => jsonToToon("[1.0 2]"), /position 5\b/);
});

Deno.test("small uniform JSON goes to the model as TOON, unless it is a file or TOON is off", async () => {
  assert.match(
    await viewOf(shell("curl localhost/jobs", json)),
    /\[9\]\{name,retries,queued\}:\n {2}job-0,0,null/,
  );
  assert.equal(await viewOf(shell("curl localhost/jobs", json), { toon: false }), json);
  assert.equal(await viewOf(shell("cat jobs.json", json)), json);
  assert.notEqual((await new Engine().compress(json)).type, "toon");
});

Deno.test("tools toon converts both ways, and names the fault in bad input", async () => {
  using cli = new Cli();
  const encoded = await cli.run(["tools", "toon", "encode", cli.write("jobs.json", json)]);
  assert.equal(
    (await cli.run(["tools", "toon", "decode"], { stdin: encoded.stdout })).stdout,
    `${json}\n`,
  );
  const cut = await cli.run(["tools", "toon", "decode"], { stdin: "[3]{a}:\n  1\n" });
  assert.deepEqual([cut.code, cut.stdout], [1, ""]);
  assert.match(cut.stderr, /not TOON.*3/);
});
