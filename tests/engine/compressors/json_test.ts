import assert from "node:assert/strict";
import { json } from "../../../engine/compressors/json.ts";
import { many, view } from "./views.ts";

Deno.test("points keep their ends and their outlier exactly, pretty or on one line", async () => {
  const points = many(500, (n) => [n, n === 321 ? -9.5e21 : n * 37 % 101 / 4]);
  for (const text of [JSON.stringify({ points }), JSON.stringify({ points }, null, 2)]) {
    const shown = await view(json, text);
    for (const at of [0, 321, 499]) assert.ok(shown.includes(JSON.stringify(points[at])), shown);
    assert.ok(shown.split("\n").length < 20);
  }
});

Deno.test("a list of strings keeps the odd one and the error, and counts the rest", async () => {
  const names = many(500, (n) => `item-${n}`).with(200, "null").with(300, "item-300 failed");
  const shown = await view(json, JSON.stringify(names));
  const kept = shown.match(/"[^"]+"/g);
  assert.deepEqual(kept, ['"item-0"', '"null"', '"item-300 failed"', '"item-499"']);
  const gaps = [...shown.matchAll(/(\d+) records/g)].map(([, count]) => Number(count));
  assert.equal(gaps.reduce((sum, count) => sum + count, kept.length), names.length);
});
