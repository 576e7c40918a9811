import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { countTokens } from "../../../engine/tokens.ts";
import { Engine, NotFound } from "../../../mod.ts";
import { ODD_LINE, serviceLog } from "../../support/samples.ts";

async function stored(text) {
  const engine = new Engine();
  return [engine, await engine.store.put(new TextEncoder().encode(text))];
}

Deno.test("a line range gives exactly those lines, numbered", async () => {
  const [engine, handle] = await stored("a\n  b\t\nc\nd\n");
  assert.equal(await engine.retrieve(handle, { lines: [2, 3] }), "2:   b\t\n3: c\n");
  assert.equal(await engine.retrieve(handle, { lines: [4, 99] }), "4: d\n");
  await assert.rejects(engine.retrieve(handle, { lines: [5, 6] }), /within 1-4/);
});

Deno.test("a query gives its best matches, and says when there are more or none", async () => {
  const [engine, handle] = await stored(serviceLog());
  for (const query of ["CHECKSUM MISMATCH", "why replay checksum", "seg-7f3a"]) {
    assert.match(
      await engine.retrieve(handle, { query }),
      new RegExp(`^241: \\S+ ${ODD_LINE}$`, "m"),
    );
  }
  assert.match(await engine.retrieve(handle, { query: "orders" }), /\d+ more matches/);
  assert.match(await engine.retrieve(handle, { query: "(absent" }), /No line matches/);
});

Deno.test("a query into one long line gives the record, not the line", async () => {
  const records = Array.from({ length: 5000 }, (_, id) => ({ id, name: `user-${id}` }));
  const [engine, handle] = await stored(JSON.stringify(records));
  const answer = await engine.retrieve(handle, { query: "user-4321" });
  assert(answer.includes('{"id":4321,"name":"user-4321"}') && answer.length < 2000);
});

Deno.test("a model's pages stay below what agents truncate, and add up to the original", async () => {
  for (const text of [serviceLog(1, 3000), "x\n".repeat(5000), "a" + "🦴".repeat(40_000)]) {
    const [engine, handle] = await stored(text);
    const count = Number((await engine.retrieveForModel(handle)).match(/page 1 of (\d+)/)[1]);
    let joined = "";
    for (let page = 1; page <= count; page++) {
      const answer = await engine.retrieveForModel(handle, { page });
      assert(answer.length < 30_000 && answer.split("\n").length < 1500 && answer.isWellFormed());
      joined += answer.slice(0, answer.lastIndexOf("\n[caveman: page"));
    }
    assert(joined === text);
    await assert.rejects(engine.retrieveForModel(handle, { page: count + 1 }), /no page/);
  }
});

Deno.test("an unknown or partial handle is NotFound, never a guess", async () => {
  const [engine, handle] = await stored("text");
  for (const wrong of [handle.slice(0, -1), `${handle}0`, `ccr_${"0".repeat(32)}`, ""]) {
    await assert.rejects(engine.retrieve(wrong), NotFound);
  }
});

const many = (length, make) => Array.from({ length }, (_, n) => make(n));

Deno.test("a match comes with its record's other values, however far they stand", async () => {
  const record = (n) => ({ name: `probe-${n}`, samples: many(40, (i) => i), serial: `sn-${n}` });
  const [engine, handle] = await stored(JSON.stringify(many(50, record), null, 2));
  assert.match(await engine.retrieve(handle, { query: "sn-31" }), /"name": "probe-31"/);
});

Deno.test("a match comes with the file, commit, title or table header it stands under", async () => {
  for (
    const [heading, line] of [
      ["src/deep/orders.ts", (n) => `${n}:call(item${n})`],
      ["./lib/util:", (n) => `-rw-r--r-- 1 dev dev 10 item${n}`],
      ["diff --git a/x.js b/x.js", (n) => `+call(item${n})`],
      ["commit 1a2b3c4d", (n) => `    item${n}`],
      ["## Limits", (n) => `Words about item${n}.`],
      ["| name | size |\n|---|---|", (n) => `| item${n} | 3 |`],
    ]
  ) {
    const [engine, handle] = await stored([heading, ...many(300, line)].join("\n"));
    const answer = await engine.retrieve(handle, { query: "item250" });
    assert.ok(answer.startsWith(`1: ${heading.split("\n")[0]}\n`), answer);
    const [windows, other] = await stored(`\ufeff${[heading, ...many(300, line)].join("\r\n")}`);
    assert.equal(await windows.retrieve(other, { query: "item250" }), answer);
  }
});

Deno.test("an answer stays under 500 real tokens, even among digests", async () => {
  for (const encoding of ["hex", "base64"]) {
    const digest = (n) => createHash("sha512").update(`${n}`).digest(encoding);
    const [engine, handle] = await stored(many(200, (n) => `sum ${digest(n)}`).join("\n"));
    assert.ok(await countTokens(await engine.retrieve(handle, { query: "sum" })) < 500);
  }
});
