import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { HANDLE, logTurn, Rig } from "./rig.ts";

const talk = (seed, length) => Array.from({ length }, (_, i) => logTurn(seed * 100 + i));

Deno.test("eight gateways that find one damaged store agree on a new one, and on every view", async () => {
  await using rig = new Rig();
  for (const path of [rig.store, rig.ledger]) Deno.writeTextFileSync(path, "junk".repeat(5000));
  const gateways = await Promise.all(Array.from({ length: 8 }, () => rig.gateway()));
  await Promise.all([1, 2].map(async (seed) => {
    const turns = talk(seed, 5);
    let sent = [];
    for (let n = 1; n <= turns.length; n++) {
      const forms = await Promise.all(gateways.map((each) => each.send(turns.slice(0, n))));
      for (const form of forms) assert.deepEqual(form, [...sent, forms[0].at(-1)]);
      [sent] = forms;
      assert.match(sent.at(-1), HANDLE);
    }
    await rig.assertNothingLost(turns, sent);
  }));
  for (const said of await Promise.all(gateways.map(({ stop }) => stop()))) {
    assert.doesNotMatch(said, /Cannot|ENOENT|No such/);
  }
  assert.deepEqual(rig.setAside().map((name) => name.split(".")[0]).sort(), ["ledger", "store"]);
  assert.equal((await rig.cli.json(["stats"])).total.requests.value, 80);
});

Deno.test("after kill -9 at any moment, a conversation goes on with the same prefix", async () => {
  await using rig = new Rig();
  const talks = [1, 2, 3].map((seed) => ({ seed, sent: [] }));
  // The first kill falls around the making of the store.
  const moments = [15, ...await fc.sample(fc.noBias(fc.nat(300)), { seed: 9, numRuns: 5 })];
  async function advance(gateway, each) {
    const texts = await gateway.send(talk(each.seed, each.sent.length + 1));
    assert.deepEqual(texts.slice(0, -1), each.sent);
    each.sent = texts;
  }
  for (const moment of moments) {
    const gateway = await rig.gateway();
    const ends = Promise.allSettled(talks.map(async (each) => {
      while (true) await advance(gateway, each);
    }));
    await sleep(moment);
    await gateway.stop("SIGKILL");
    for (const { reason } of await ends) if (reason instanceof assert.AssertionError) throw reason;
  }
  const gateway = await rig.gateway();
  for (const each of talks) {
    await advance(gateway, each);
    for (const text of each.sent) assert.match(text, HANDLE);
    await rig.assertNothingLost(talk(each.seed, each.sent.length), each.sent);
  }
  assert.deepEqual(rig.setAside(), []);
});
