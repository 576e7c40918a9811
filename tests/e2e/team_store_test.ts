import assert from "node:assert/strict";
import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { Accounts } from "../../gateway/team/accounts.ts";
import { connect, openMigrated } from "../../gateway/team/database.ts";
import { PostgresLedger } from "../../gateway/team/postgres_ledger.ts";
import { PostgresStore } from "../../gateway/team/postgres_store.ts";
import { USAGE } from "../support/dialects.ts";
import { tempDir } from "../support/samples.ts";
import { storeContract } from "../support/store_contract.ts";
import { startPostgres } from "./support/postgres.ts";

let postgres, members = 0;

Deno.test.beforeAll(async () => {
  postgres = await startPostgres();
  await using sql = await openMigrated(postgres.url);
  await new Accounts(sql).create("acme");
});
Deno.test.afterAll(() => postgres[Symbol.asyncDispose]());

/** A new member's store, beside those that earlier tests filled. */
async function open(options) {
  const sql = await connect(postgres.url, "turns");
  await new Accounts(sql).setMember("acme", `m${++members}`);
  const store = new PostgresStore(sql, `acme/m${members}`, options);
  return Object.assign(store, { [Symbol.asyncDispose]: sql[Symbol.asyncDispose] });
}

storeContract("PostgreSQL", open);

Deno.test("a path that PostgreSQL's text cannot hold is still filed", async () => {
  await using store = await open({});
  const subject = `a\0b\ud800${crypto.getRandomValues(new Uint8Array(9000)).toBase64()}`;
  for (const byte of [1, 2]) {
    await store.put(Uint8Array.of(byte), { type: "FileObservation", scope: "p", subject });
  }
  assert.deepEqual((await store.objects({})).map((each) => each.currentness), ["current", "stale"]);
});

Deno.test("pruning everything gives the whole budget back", async () => {
  let now = 0;
  await using store = await open({ now: () => now });
  const original = new TextEncoder().encode("an original");
  const view = { text: "v", handle: await store.put(original), type: "log", lossy: true, saved: 1 };
  await store.decide("c", [{ key: "a", original, view: { ...view, pages: ["AAAA"] } }]);
  assert.ok((await store.usage()).bytes > 0);
  now = 1e10;
  await store.prune({ unusedForMs: 0 });
  assert.equal((await store.usage()).bytes, 0);
});

Deno.test("the ledger adds up as SQLite's does, and one bad row costs no other", async () => {
  using dir = tempDir();
  await using sql = await connect(postgres.url, "turns");
  await using local = new SqliteLedger(`${dir.path}/ledger.db`);
  const warnings = [];
  await using shared = new PostgresLedger(sql, (message) => warnings.push(message));
  const views = [{ type: "log", saved: 90, lossy: true }];
  const entry = {
    at: Date.now(),
    launch: "one",
    session: "s",
    member: "acme/ann",
    protocol: "any",
    endpoint: "inference",
    mode: "compress",
    status: 200,
    usage: USAGE,
    saving: { fresh: 90, carried: 9, toolTokens: 6, retrievals: 0, views, reasons: { small: 2 } },
  };
  await local.record(entry, entry);
  await shared.record(entry, { ...entry, usage: { ...USAGE, output: 0.5 } }, entry);
  const plain = async (read) => JSON.parse(JSON.stringify(await read));
  for (const filter of [{}, { launch: "one" }, { member: "acme/ann" }]) {
    assert.deepEqual(await shared.totals(filter), await local.totals(filter));
  }
  assert.deepEqual((await plain(shared.tallies())).tallies, (await plain(local.tallies())).tallies);
  assert.deepEqual([(await shared.totals()).requests, warnings.length], [2, 1]);
});
