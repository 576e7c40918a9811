import assert from "node:assert/strict";
import { writeView } from "../../../engine/compressors/gaps.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { detect } from "../../../engine/compressors/registry.ts";
import { fixture, many } from "./views.ts";

const shapeOf = (lines) => detect(readInput(lines.join("\n")))?.name;
const view = async (lines, options = {}) => {
  const input = readInput(lines.join("\n"));
  assert.equal(detect(input).name, "mixed");
  return writeView(await detect(input).compress(input, options), 1);
};
const log = many(200, (n) => `2026-03-01T10:00:${10 + n % 50}Z INFO GET /items/${n} 200`);
const prose = many(12, (n) => `Step ${n} of the release needs a second person to look at it.`);
const hits = many(60, (n) => `src/orders/cart.ts:${n + 1}:  total += price(${n});`);

Deno.test("each command of a chain is compressed by its own shape", async () => {
  const lines = fixture("mixed").split("\n");
  const shown = await view(lines);
  const commands = (all) => all.filter((line) => line.startsWith("$ "));
  assert.deepEqual(commands(shown.split("\n")), commands(lines));
  assert.match(shown, /more -Wunused-variable[^]*31 × Building[^]*Error 2/);
});

Deno.test("prose beside a log stays whole, and the log's gap has its true lines", async () => {
  const shown = await view([...prose, ...log, ...prose]);
  assert.ok(shown.startsWith([...prose, log[0], "[lines 14-211: "].join("\n")));
  assert.ok(shown.endsWith([log[199], ...prose].join("\n")));
});

Deno.test("JSON after other output is compressed, and not fused with it", async () => {
  const json = JSON.stringify(many(200, (id) => ({ id, state: "paid" })), null, 2);
  const shown = await view(["On it", json, "Done"]);
  assert.match(shown, /^On it\n[^]*\nDone$/);
  assert.ok(shown.length < json.length / 5);
});

Deno.test("an agent sees every search hit, although the log beside them is cut", async () => {
  const shown = await view([...hits, ...log], { forAgent: true });
  for (let n = 0; n < 60; n++) assert.ok(shown.includes(`  total += price(${n});`));
  assert.ok(!shown.includes(log[100]));
});

Deno.test("one shape with a title, or a document with examples, is not mixed", () => {
  assert.equal(shapeOf(["Last requests:", ...log]), "log");
  assert.notEqual(shapeOf([...prose, "```", ...log, "```", ...prose]), "mixed");
  assert.equal(shapeOf([...prose, "---", ...prose.map((line) => `And ${line}`)]), undefined);
});

Deno.test("what another command printed after a build is not counted as its steps", async () => {
  const steps = many(40, (n) => `   Compiling part${n} v1.0.${n}`);
  assert.ok((await view([...steps, "$ ./release-notes", ...prose])).endsWith(prose.join("\n")));
});
