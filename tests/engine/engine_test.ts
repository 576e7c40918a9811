import assert from "node:assert/strict";
import { countTokens, Engine, estimateTokens } from "../../mod.ts";
import { ODD_LINE, play, serviceLog, shell, slots } from "../support/samples.ts";

const log = serviceLog();
const custom = (more) => ({
  name: "custom",
  safety: "S4",
  detects: () => true,
  compress: () => ["gone"],
  ...more,
});

Deno.test("a view carries its handle, and is not compressed again", async () => {
  await using engine = new Engine();
  const view = await engine.compress(`\ufeff${log}\r\n`);
  assert(view.text.includes(view.handle));
  assert.deepEqual([view.type, view.safety], ["log", "S4"]);
  assert.equal(await engine.retrieve(view.handle), `\ufeff${log}\r\n`);
  assert.equal((await engine.compress(view.text + log)).reason, "already-a-view");
});

Deno.test("binary text and a lone surrogate come out unchanged", async () => {
  await using engine = new Engine();
  for (const text of [`${log}\0`, `${log}\ud83d`]) {
    assert.equal((await engine.compress(text)).text, text);
  }
});

Deno.test("a compressor that throws, grows the text or has an unknown class changes nothing", async () => {
  const faults = [{ compress: () => assert.fail() }, { compress: () => [log, log] }, {
    safety: "S9",
  }];
  for (const [fault, expected] of [...faults.map((fault) => [fault, true]), [{}, false]]) {
    await using engine = new Engine({ compressors: [custom(fault)] });
    assert.equal((await engine.compress(log)).text === log, expected);
    assert.equal(
      (await play(engine, [shell("./serve", log)]))[0].match(/orders/g)?.length === 399,
      expected,
    );
  }
});

Deno.test("a large result is shortened off the main thread, and goes whole if that overruns", async () => {
  const turns = slots([shell("./serve", serviceLog(1, 20_000))]);
  const outcome = async (options) =>
    (await new Engine(options).views(turns, { canRetrieve: true })).outcomes[0];
  assert((await outcome({})).view.text.includes(ODD_LINE));
  assert.equal((await outcome({ deadlineMs: 0 })).reason, "overran");
});

Deno.test("forks and reused ids each get their own views", async () => {
  await using engine = new Engine();
  const [root, left, right] = [1, 2, 3].map((seed) => ({
    ...shell(`./serve ${seed}`, serviceLog(seed)),
    id: "same",
  }));
  const [a, b] = [await play(engine, [root, left]), await play(engine, [root, right])];
  assert.equal(a[0], b[0]);
  assert.equal(await engine.retrieve(a[1]), left.text);
  assert.equal(await engine.retrieve(b[1]), right.text);
  assert.deepEqual(await play(engine, [root, left]), a);
});

Deno.test("the estimate is within a quarter of the tokenizer's count", async () => {
  const read = (path) => Deno.readTextFileSync(new URL(path, import.meta.url));
  for (
    const text of [
      log,
      read("../../engine/engine.ts"),
      read("../../LICENSE"),
      read("../../deno.json"),
    ]
  ) {
    const ratio = estimateTokens(text) / await countTokens(text);
    assert(ratio > 0.75 && ratio < 1.25, `${ratio}: ${text.slice(0, 40)}`);
  }
});
