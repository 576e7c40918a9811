import assert from "node:assert/strict";
import { Engine } from "../../../mod.ts";

const cases = Array.from(
  { length: 200 },
  (_, i) => `<testcase name="case_${i}" time="0.0${10 + i % 9}"/>`,
)
  .with(
    77,
    '<testcase name="case_77" time="0.012"><failure message="got 3 &amp; wanted 4"/></testcase>',
  );
const report = (separator) =>
  ['<?xml version="1.0"?>', '<testsuite tests="200">', ...cases, "</testsuite>"].join(separator);

Deno.test("a run of siblings keeps its odd element and counts the rest, pretty or on one line", async () => {
  for (const original of [report("\n  "), report("")]) {
    const { text, type } = await new Engine().compress(original);
    assert.equal(type, "xml");
    for (const fact of ['tests="200"', "case_77", "got 3 &amp; wanted 4"]) {
      assert(text.includes(fact), fact);
    }
    assert(text.length < original.length / 5);
  }
});

Deno.test("cut-off or very deep XML comes back exactly, and its failure stays visible", async () => {
  for (const original of [report("\n").slice(0, 6000), "<a>".repeat(100_000) + report("")]) {
    const engine = new Engine();
    const view = await engine.compress(original);
    assert.notEqual(view.reason, "compressor-failed");
    assert(view.text.includes("wanted 4"));
    assert((view.reason ? view.text : await engine.retrieve(view.handle)) === original);
  }
});
