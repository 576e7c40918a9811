import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { MemoryStore, SqliteStore } from "../../../mod.ts";
import { handleOf } from "../../../engine/ccr/handle.ts";
import { testGateway } from "../../support/gateway.ts";
import { serviceLog, shell, tempDir } from "../../support/samples.ts";
import { storeContract } from "../../support/store_contract.ts";

const bytes = (text) => new TextEncoder().encode(text);
const [first, second] = [1, 2].map((seed) => shell(`./serve ${seed}`, serviceLog(seed)));

storeContract("memory store", (options) => new MemoryStore(options));
storeContract("SQLite store", (options) => {
  const folder = tempDir();
  globalThis.addEventListener("unload", folder[Symbol.dispose]);
  return new SqliteStore(`${folder.path}/store.db`, options);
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
