import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import { assertOneLine } from "../support/cli.ts";
import { shell } from "../support/samples.ts";
import { HANDLE, logTurn, Rig } from "./rig.ts";

const turns = [1, 2, 3, 4].map(logTurn);
const JUNK = "junk".repeat(50_000);

/** Runs SQL as another program would. */
function execute(path, sql) {
  using database = new DatabaseSync(path, { timeout: 5000 });
  database.exec(sql);
}

/** Leaves the first `count` turns in a closed store, and returns their views. */
async function begin(rig, count = 1) {
  const gateway = await rig.gateway();
  let views;
  for (let n = 1; n <= count; n++) views = await gateway.send(turns.slice(0, n));
  await gateway.stop();
  for (const view of views) assert.match(view, HANDLE);
  return views;
}

Deno.test("when files cannot grow, results go whole, and earlier ones keep their views", async () => {
  await using rig = new Rig();
  const [view] = await begin(rig);
  // No file can grow past one block, so SQLite cannot even make the index of its log.
  const full = { before: "trap '' XFSZ; ulimit -f 1" };
  const gateway = await rig.gateway(full);
  assert.deepEqual(await gateway.send(turns.slice(0, 2)), [view, turns[1].text]);
  const [compressed, [retrieved]] = await Promise.all([
    rig.run(["tools", "compress"], turns[2].text, full),
    rig.mcp([["retrieve", JSON.stringify({ handle: HANDLE.exec(view)[0] })]], full),
  ]);
  assert.deepEqual([compressed.code, compressed.stdout], [0, turns[2].text]);
  assert(retrieved.text.includes(turns[0].text), retrieved.text);
  assert.match(await gateway.stop(), /Cannot use .*store\.db.*disk space/);

  const later = await (await rig.gateway()).send(turns.slice(0, 3));
  assert.deepEqual(later.slice(0, 2), [view, turns[1].text]);
  assert.match(later[2], HANDLE);
  assert.deepEqual(rig.setAside(), []);
});

Deno.test("a write that runs out of room halfway sends no handle", async () => {
  await using rig = new Rig();
  const gateway = await rig.gateway({ before: "trap '' XFSZ; ulimit -f 400" });
  const noisy = turns[1].text.replaceAll(" ms", () => ` ms id=${randomBytes(600).toHex()}`);
  const large = shell("./serve", noisy);
  const [view] = await gateway.send([turns[0]]);
  assert.match(view, HANDLE);
  assert.deepEqual(await gateway.send([turns[0], large]), [view, noisy]);
  assert.match(await gateway.stop(), /Cannot use .*store\.db/);
  await rig.assertNothingLost([turns[0]], [view]);
});

Deno.test("a read-only store and ledger are read, and left as they are", async () => {
  await using rig = new Rig();
  const [view] = await begin(rig);
  // Root ignores a file's mode. SQLite writes to no file whose "write version" is above 2.
  const files = [rig.store, rig.ledger].map((path) => [path, Deno.readFileSync(path).with(18, 3)]);
  for (const [path, bytes] of files) Deno.writeFileSync(path, bytes);
  const gateway = await rig.gateway();
  assert.deepEqual(await gateway.send(turns.slice(0, 2)), [view, turns[1].text]);
  await rig.assertNothingLost([turns[0]], [view]);
  assertOneLine(await rig.run(["prune"]), 1, /store\.db.*readonly/);
  assert.match(await gateway.stop(), /Cannot use .*ledger\.db/);
  for (const [path, bytes] of files) assert.deepEqual(Deno.readFileSync(path), bytes);
});

Deno.test("a locked, damaged or deleted ledger costs no view, and counting resumes", async () => {
  await using rig = new Rig();
  Deno.writeTextFileSync(rig.ledger, JUNK);
  const gateway = await rig.gateway();
  const views = await gateway.send(turns.slice(0, 1));
  assert.equal((await rig.run(["stats"])).code, 0);
  {
    using holder = new DatabaseSync(rig.ledger, { timeout: 5000 });
    holder.exec("begin immediate");
    views.push((await gateway.send(turns.slice(0, 2)))[1]);
  }
  Deno.removeSync(rig.ledger);
  const last = await gateway.send(turns.slice(0, 3));
  assert.deepEqual(last.slice(0, 2), views);
  for (const view of last) assert.match(view, HANDLE);
  assert.match(await gateway.stop(), /ledger\.db was damaged/);
  assert((await rig.cli.json(["stats"])).total.requests.value >= 1);
});

Deno.test("with a locked store, the CLI and MCP server still retrieve, and shorten nothing", async () => {
  await using rig = new Rig();
  const [handle] = HANDLE.exec((await begin(rig))[0]);
  using holder = new DatabaseSync(rig.store);
  holder.exec("begin immediate");
  const { text } = turns[1];
  const [compressed, retrieved, answers] = await Promise.all([
    rig.run(["tools", "compress"], text),
    rig.run(["tools", "retrieve", handle]),
    rig.mcp([["compress", JSON.stringify({ text })], ["retrieve", JSON.stringify({ handle })]]),
  ]);
  assert.match(compressed.stderr, /store cannot be written/);
  assert.deepEqual([compressed.stdout, answers[0].text], [text, text]);
  assert(retrieved.stdout === turns[0].text && answers[1].text.includes(turns[0].text));
});

const MISHAPS = {
  deleted: (rig) => Deno.removeSync(rig.store),
  replaced: (rig) => Deno.renameSync(rig.cli.write("empty.db", ""), rig.store),
  overwritten(rig) {
    execute(rig.store, "delete from objects; pragma wal_checkpoint(truncate)");
    Deno.writeTextFileSync(rig.store, JUNK);
  },
  "damaged behind a sound first page"(rig) {
    execute(rig.store, "delete from objects; pragma wal_checkpoint(truncate)");
    Deno.writeFileSync(rig.store, Deno.readFileSync(rig.store).fill(0xff, 4096));
  },
};

Deno.test("open conversations keep their views and handles when the store is lost", async (t) => {
  await using rig = new Rig();
  const gateways = await Promise.all([rig.gateway(), rig.gateway()]);
  for (const [name, mishap] of Object.entries(MISHAPS)) {
    await t.step(`${name}, and found so by a third process`, async () => {
      const talks = gateways.map((_, i) => turns.map((turn) => ({ ...turn, id: name + i })));
      const sendAll = (count) =>
        Promise.all(gateways.map((gateway, i) => gateway.send(talks[i].slice(0, count))));
      const before = await sendAll(1);
      mishap(rig);
      const { stdout, stderr } = await rig.run(["tools", "compress"], turns[3].text);
      assert.match(stdout, HANDLE, stderr);
      for (const [i, texts] of (await sendAll(2)).entries()) {
        assert.equal(texts[0], before[i][0]);
        assert.match(texts[1], HANDLE);
        await rig.assertNothingLost([turns[0], turns[1], turns[3]], [...texts, stdout]);
      }
    });
  }
  assert.equal(rig.setAside().length, 2);
});

Deno.test("a damaged row costs no other, and is never passed off as the original", async () => {
  await using rig = new Rig();
  const views = await begin(rig, 2);
  execute(
    rig.store,
    `update views set text = x'00' where rowid = 2;
     update originals set bytes = (select bytes from originals where rowid = 1) where rowid = 2`,
  );
  const handle = HANDLE.exec(views[1])[0];
  assertOneLine(await rig.run(["tools", "retrieve", handle]), 1, /damaged/);
  const texts = await (await rig.gateway()).send(turns.slice(0, 3));
  assert.deepEqual(texts.slice(0, 2), [views[0], turns[1].text]);
  assert.match(texts[2], HANDLE);
});
