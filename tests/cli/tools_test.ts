import assert from "node:assert/strict";
import { SqliteStore } from "../../engine/ccr/sqlite_store.ts";
import { assertOneLine, Cli, noisyLog } from "../support/cli.ts";
import { serviceLog } from "../support/samples.ts";

const encode = (text) => new TextEncoder().encode(text);

Deno.test("a log is shortened, and its handle gives back the exact bytes", async () => {
  using cli = new Cli();
  const log = `\uFEFF${noisyLog().replaceAll("\n", "\r\n")}no line end`;
  const { stdout, stderr } = await cli.run(["tools", "compress", cli.write("app.log", log)]);
  assert.equal(stderr, "");
  assert.ok(stdout.length < log.length / 5);
  assert.match(stdout, /checksum mismatch in shard 7/);
  const [handle] = stdout.match(/ccr_[0-9a-f]{32}/);
  assert.deepEqual((await cli.run(["tools", "retrieve", handle])).bytes, encode(log));
  assert.throws(() => Deno.statSync(`${cli.home}/ledger.db`), Deno.errors.NotFound);
});

Deno.test("a part is retrieved by lines or by query, with line numbers", async () => {
  using cli = new Cli();
  const log = noisyLog(), lines = log.split("\n");
  const { handle, tokens } = await cli.json(["tools", "compress"], { stdin: log });
  assert.ok(tokens.after < tokens.before / 5);
  const part = await cli.run(["tools", "retrieve", handle, "--lines", "7-8"]);
  assert.equal(part.stdout, `7: ${lines[6]}\n8: ${lines[7]}\n`);
  const found = await cli.run(["tools", "retrieve", handle, "--query", "checksum"]);
  assert.ok(found.stdout.includes(`201: ${lines[200]}`));
});

Deno.test("--query keeps its matches in the view", async () => {
  using cli = new Cli();
  const view = async (...args) =>
    (await cli.run(["tools", "compress", "-", ...args], { stdin: noisyLog() })).stdout;
  assert.doesNotMatch(await view(), /items\/137 /);
  assert.match(await view("--query", "/items/137"), /items\/137 /);
});

Deno.test("binary input and text that is not shortened come out byte for byte", async () => {
  using cli = new Cli();
  const latin1 = new Uint8Array([...encode(noisyLog()), 0xe9]);
  for (
    const stdin of [latin1, encode(`${noisyLog()}\0`), encode("\uFEFFshort\r\ntext"), encode("")]
  ) {
    const { code, bytes } = await cli.run(["tools", "compress"], { stdin });
    assert.deepEqual([code, bytes], [0, stdin]);
  }
  const report = await cli.json(["tools", "compress"], { stdin: latin1 });
  assert.deepEqual(report, { reason: "binary", base64: latin1.toBase64() });
});

Deno.test("with a full store the text comes out whole, and the user is told to prune", async () => {
  using cli = new Cli();
  const env = { CAVEMAN_STORE_BUDGET: "1" };
  const { code, stdout, stderr } = await cli.run(["tools", "compress"], { stdin: noisyLog(), env });
  assert.deepEqual([code, stdout], [0, noisyLog()]);
  assert.match(stderr, /prune/);
});

Deno.test("a missing file, an unknown type and an unknown handle each get one line", async () => {
  using cli = new Cli();
  assertOneLine(await cli.run(["tools", "compress", "gone.log"]), 1, /Cannot read gone\.log/);
  assertOneLine(await cli.run(["tools", "compress", "--type", "nope"], { stdin: "x" }), 1, /nope/);
  assertOneLine(await cli.run(["tools", "retrieve", `ccr_${"0".repeat(32)}`]), 1, /ccr_0{32}/);
});

Deno.test("--page prints what a model would get, and refuses what is no page", async () => {
  using cli = new Cli();
  const log = noisyLog(800);
  const { handle } = await cli.json(["tools", "compress"], { stdin: log });
  const page = (n) => cli.run(["tools", "retrieve", handle, "--page", n]);
  const texts = [await page("1"), await page("2")].map(({ stdout }) =>
    stdout.split("\n[caveman: ")
  );
  assert.equal(texts.map(([text]) => text).join(""), log);
  assert.match(texts[0][1], /^page 1 of 2/);
  assertOneLine(await page("3"), 1, /no page 3/);
  assertOneLine(await page("0"), 2, /whole number/);
});

Deno.test("a compressed file is filed under one path, however it was named", async () => {
  using cli = new Cli();
  for (const [seed, name] of ["app.log", "./home/../app.log"].entries()) {
    cli.write("app.log", serviceLog(seed + 1));
    await cli.run(["tools", "compress", name]);
  }
  await using store = new SqliteStore(`${cli.home}/store.db`);
  const filed = (await store.objects({})).map(({ subject, currentness }) => [subject, currentness]);
  assert.deepEqual(filed, [[`${cli.dir}/app.log`, "current"], [`${cli.dir}/app.log`, "stale"]]);
});
