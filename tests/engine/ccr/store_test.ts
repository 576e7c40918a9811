import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { DatabaseSync } from "node:sqlite";
import { zstdDecompressSync } from "node:zlib";
import { Engine, MemoryStore, SqliteStore } from "../../../mod.ts";
import { handleOf } from "../../../engine/ccr/handle.ts";
import { testGateway } from "../../support/gateway.ts";
import { serviceLog, shell, tempDir } from "../../support/samples.ts";
import { storeContract } from "../../support/store_contract.ts";

const bytes = (text) => new TextEncoder().encode(text);
const [first, second] = [1, 2].map((seed) => shell(`./serve ${seed}`, serviceLog(seed)));

storeContract("memory store", (options) => new MemoryStore(options));
for (const brief of [false, true]) {
  storeContract(brief ? "brief SQLite store" : "SQLite store", (options) => {
    const folder = tempDir();
    globalThis.addEventListener("unload", folder[Symbol.dispose]);
    return new SqliteStore(`${folder.path}/store.db`, { ...options, brief });
  });
}

Deno.test("a brief store writes plain zstd under the usual names, and compresses past 128 KiB", async () => {
  using folder = tempDir();
  const path = `${folder.path}/store.db`, log = bytes(serviceLog(1, 20_000));
  const filing = { type: "CommandResult", scope: "", subject: "log" };
  await using store = new SqliteStore(path, { brief: true });
  await using other = new MemoryStore();
  for (const size of [0, 1, 31, 32, 8191, 8192, 131_071, 131_072, 131_073, log.length]) {
    const original = log.subarray(0, size);
    const handle = await store.put(original, filing);
    assert.equal(handle, await other.put(original, filing));
    const [[{ id }], [expected]] = [await store.objects({}), await other.objects({})];
    assert.equal(id, expected.id);
    using database = new DatabaseSync(path);
    const row = database.prepare("select bytes from originals where handle = ?").get(handle);
    assert.deepEqual(new Uint8Array(zstdDecompressSync(row.bytes)), original);
    assert.equal(row.bytes.length < size, size > 131_072);
  }
});

Deno.test("a brief store compresses once a quarter of its budget is used", async () => {
  using folder = tempDir();
  const budget = 1024 ** 2;
  await using store = new SqliteStore(`${folder.path}/store.db`, { brief: true, budget });
  const logs = Array.from({ length: 80 }, (_, seed) => bytes(serviceLog(seed, 460)));
  assert(logs.reduce((sum, { length }) => sum + length, 0) > 2 * budget);
  for (const log of logs) assert.deepEqual(await store.get(await store.put(log)), log);
});

Deno.test("of two reads that are filed at once, the later is current", async () => {
  using folder = tempDir();
  await using engine = new Engine({ store: new SqliteStore(`${folder.path}/store.db`) });
  for (let run = 0; run < 40; run++) {
    const path = `/app/${run}.log`, texts = [serviceLog(run, 1000), serviceLog(run, 100)];
    const views = await Promise.all(texts.map((text) => engine.compress(text, { path })));
    const [current] = await engine.objects.list({ currentness: "current", limit: 1 });
    assert.equal(current.handle, views[1].handle);
  }
});

Deno.test("a changed byte in an uncompressed original is found", async () => {
  using folder = tempDir();
  const path = `${folder.path}/store.db`;
  {
    await using store = new SqliteStore(path, { brief: true });
    await store.put(bytes("the total is 17"));
  }
  const file = Buffer.from(Deno.readFileSync(path));
  file.write("the total is 71", file.indexOf("the total is 17"));
  Deno.writeFileSync(path, file);
  await using store = new SqliteStore(path);
  await assert.rejects(store.get(handleOf("the total is 17")), /was damaged/);
});

Deno.test("originals are compressed on disk, in files that only their owner can read", async () => {
  using folder = tempDir();
  await using store = new SqliteStore(`${folder.path}/store.db`);
  const log = bytes(serviceLog(1, 20_000));
  await store.put(log);
  assert((await store.usage()).bytes < log.length / 4);
  const modes = [...Deno.readDirSync(folder.path)].map(({ name }) =>
    Deno.statSync(`${folder.path}/${name}`).mode & 0o777
  );
  assert.deepEqual(modes, [0o600, 0o600, 0o600, 0o600]);
});

Deno.test("a store from a newer version is refused and left as it is", async () => {
  using folder = tempDir();
  const path = `${folder.path}/store.db`;
  using newer = new DatabaseSync(path);
  newer.exec("pragma user_version = 99");
  await using store = new SqliteStore(path);
  await assert.rejects(store.put(bytes("a")), /newer Caveman/);
  assert.equal(newer.prepare("pragma user_version").get().user_version, 99);
});

Deno.test("a store whose file is replaced writes to the new one", async () => {
  using folder = tempDir();
  const [path, backup] = [`${folder.path}/store.db`, `${folder.path}/backup.db`];
  {
    await using other = new SqliteStore(backup);
    await other.put(bytes("from the backup"));
  }
  await using store = new SqliteStore(path);
  await store.put(bytes("before"));
  Deno.renameSync(backup, path);
  await store.put(bytes("after"));
  await using reader = new SqliteStore(path);
  for (const text of ["from the backup", "after"]) {
    assert.deepEqual(await reader.get(handleOf(text)), bytes(text));
  }
});

Deno.test("a locked store sends the new result whole, and earlier ones keep their views", async () => {
  await using gateway = testGateway();
  const [view] = await gateway.send([first]);
  await gateway.restart();
  using holder = new DatabaseSync(`${gateway.home}/store.db`);
  holder.exec("begin immediate");
  assert.deepEqual(await gateway.send([first, second]), [view, second.text]);
  holder.exec("rollback");
  assert.deepEqual(await gateway.send([first, second]), [view, second.text]);
  assert.equal((await gateway.ledger.totals()).reasons["store-failed"], 1);
});

Deno.test("a damaged store is set aside, the user is told, and traffic goes on", async () => {
  await using gateway = testGateway();
  await gateway.restart(
    {},
    () => Deno.writeTextFileSync(`${gateway.home}/store.db`, "junk".repeat(5000)),
  );
  assert.match((await gateway.send([first]))[0], /ccr_/);
  const [, aside] = gateway.warnings[0].match(/kept as (\S+),/);
  assert.equal(Deno.readTextFileSync(aside), "junk".repeat(5000));
});
