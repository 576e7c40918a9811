import assert from "node:assert/strict";
import { SqliteStore } from "../../engine/ccr/sqlite_store.ts";
import { Cli } from "../support/cli.ts";

async function storeAged(cli, days) {
  await Deno.mkdir(cli.home, { recursive: true });
  const now = () => Date.now() - days * 86_400_000;
  await using store = new SqliteStore(`${cli.home}/store.db`, { now });
  return await store.put(new TextEncoder().encode(`${days} days old`));
}

Deno.test("prune goes by age, and a dry run removes nothing", async () => {
  using cli = new Cli();
  const old = await storeAged(cli, 40);
  await storeAged(cli, 10);
  const fresh = await storeAged(cli, 0);

  assert.match((await cli.run(["prune", "--dry-run"])).stdout, /^Would remove .* 1 original /);
  assert.equal((await cli.json(["prune", "--dry-run", "--older-than", "1w"])).originals, 2);
  assert.equal((await cli.json(["status"])).store.originals, 3);

  assert.match((await cli.run(["prune"])).stdout, /^Removed .* 1 original /);
  assert.equal((await cli.run(["tools", "retrieve", old])).code, 1);

  assert.match((await cli.run(["prune", "--older-than", "0h"])).stderr, /last hour/);
  assert.equal((await cli.json(["status"])).store.originals, 1);
  assert.equal((await cli.run(["tools", "retrieve", fresh])).stdout, "0 days old");
});

Deno.test("prune clears what ended launches left, and not a running one", async () => {
  using cli = new Cli();
  const leases = ["ended", "running"].map((name) => cli.write(`home/launches/${name}/lease`, ""));
  for (const lease of leases) Deno.utimeSync(lease.replace(/.lease$/, ""), 0, 0);
  using held = Deno.openSync(leases[1]);
  held.lockSync(false);
  await cli.run(["prune"]);
  assert.deepEqual([...Deno.readDirSync(`${cli.home}/launches`)].map(({ name }) => name), [
    "running",
  ]);
});
