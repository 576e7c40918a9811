import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readInput } from "../../../engine/compressors/input.ts";
import { COMPRESSORS, detect } from "../../../engine/compressors/registry.ts";
import { Engine } from "../../../engine/engine.ts";
import { decode } from "../../../engine/text.ts";
import { play, shell, slots } from "../../support/samples.ts";
import { changes, mangled } from "./mangled.ts";
import { fixture, FIXTURES, shapeOfFixture } from "./views.ts";

/** For each fixture and property. Raise it to search further. */
const RUNS = Number(Deno.env.get("PROPERTY_RUNS") ?? 6);
const MARKER = /\[caveman: retrieve (ccr_\w+)\]/;
const NEVER_DETECTED = ["toon", "uniform"];
/** Shapes whose records are one line each in their fixtures, and how their gaps count them. */
const COUNTS = {
  log: /(?<=^|, )(\d+) (?:× "|others?\b|like those)/g,
  ndjson: /^(\d+) records?/g,
  terminal: /^(\d+) progress/g,
  table: /^(\d+) rows?/g,
};

const fixturesOf = (shape) => FIXTURES.filter((name) => shapeOfFixture(name) === shape);
const gatewayView = async (engine, text) => (await play(engine, [shell("./run", text)]))[0];

/** Checks a property on each fixture of each compressor, as it is and mangled. */
function property(promise, holds) {
  Deno.test(promise, async (test) => {
    for (const compressor of COMPRESSORS) {
      await test.step(compressor.name, async () => {
        for (const name of fixturesOf(compressor.name)) {
          const check = (steps) => holds(mangled(name, steps), compressor);
          const seed = [...promise + name].reduce((sum, char) => sum + char.charCodeAt(0), 0);
          const options = { seed, numRuns: RUNS, examples: [[[]]], includeErrorInReport: true };
          await fc.assert(fc.asyncProperty(changes, check), options);
        }
      });
    }
  });
}

Deno.test("every compressor has a real output, which is detected as its shape", () => {
  for (const { name } of COMPRESSORS) {
    assert.notDeepEqual(fixturesOf(name), [], `fixtures/outputs/${name}.txt is missing`);
    for (const each of NEVER_DETECTED.includes(name) ? [] : fixturesOf(name)) {
      assert.equal(detect(readInput(fixture(each)))?.name, name, each);
    }
  }
});

Deno.test("every built-in compressor is S4, as the engine reports of their views", () => {
  assert.deepEqual(COMPRESSORS.filter(({ safety }) => safety !== "S4"), []);
});

property(
  "on request, a view is shorter, stable and final, and its original exact",
  async (text, { name }) => {
    for (const type of [undefined, name]) {
      await using engine = new Engine();
      const view = await engine.compress(text, { type });
      assert.notEqual(view.reason, "compressor-failed");
      assert.deepEqual(await engine.compress(text, { type }), view);
      if (view.reason) assert.equal(view.text, text);
      else {
        assert.ok(view.text.length < text.length && view.text.isWellFormed());
        assert.equal(decode(await engine.original(MARKER.exec(view.text)[1])), text);
        assert.equal((await engine.compress(view.text)).text, view.text);
      }
    }
  },
);

property("in the gateway, a view is stable and final, and its original exact", async (text) => {
  await using first = new Engine(), second = new Engine(), third = new Engine();
  const { outcomes } = await first.views(slots([shell("./run", text)]), { canRetrieve: true });
  assert.notEqual(outcomes[0].reason, "compressor-failed");
  const shown = await gatewayView(second, text);
  assert.equal(outcomes[0].view?.text ?? text, shown);
  const [, handle] = MARKER.exec(shown) ?? [];
  assert.equal(handle !== undefined, outcomes[0].view?.lossy ?? false);
  if (!handle) return;
  assert.equal(decode(await second.original(handle)), text);
  assert.equal(await gatewayView(third, shown), shown);
});

property(
  "gaps are in order, inside the original, and count their lines",
  async (text, compressor) => {
    const input = readInput(text);
    for (const options of [{}, { forAgent: true }, { query: "error 12" }]) {
      const parts = await compressor.compress(input, options) ?? [];
      let next = 0;
      for (const gap of parts.filter((part) => typeof part !== "string")) {
        const { from, to, holds } = gap;
        assert.ok(next <= from && from <= to && to < input.lines.length, JSON.stringify(gap));
        assert.doesNotMatch(holds, /^$|\n|^(?:-|0 |NaN|undefined)/);
        next = to + 1;
        const counts = [...holds.matchAll(COUNTS[compressor.name] ?? /$^/g)].map(([, n]) => +n);
        const total = counts.reduce((sum, count) => sum + count, 0);
        assert.ok(total <= to - from + 1, JSON.stringify(gap));
        if (counts.length > 0 && text === fixture(compressor.name)) {
          assert.equal(
            total,
            to - from + 1,
          );
        }
      }
    }
  },
);

property("CRLF and a BOM give the same facts", async (text) => {
  const clean = text.replace(/^\ufeff+/, "").replace(/\r+\n/g, "\n");
  await using engine = new Engine();
  const [plain, saved] = [
    await engine.compress(clean),
    await engine.compress(`\ufeff${clean.replaceAll("\n", "\r\n")}`),
  ];
  // A view must save a share of its original's tokens, so one at that margin may be made once.
  if (plain.reason || saved.reason) assert.ok(saved.text.length > clean.length * 0.7);
  else assert.equal(saved.text.replace(MARKER, ""), plain.text.replace(MARKER, ""));
});
