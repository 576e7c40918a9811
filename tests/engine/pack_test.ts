import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countTokens, Engine } from "../../mod.ts";
import { Cli } from "../support/cli.ts";
import { ODD_LINE, serviceLog } from "../support/samples.ts";

Deno.test("a pack keeps to its budget, is deterministic, and accounts for every line", async () => {
  const line = fc.oneof(fc.lorem({ maxCount: 30 }), fc.string({ unit: "grapheme" }));
  const texts = fc.array(fc.array(line, { minLength: 1, maxLength: 40, size: "max" }), {
    maxLength: 6,
  });
  await fc.assert(
    fc.asyncProperty(
      texts,
      fc.nat(900),
      fc.constantFrom("", "sed ut"),
      async (all, budget, query) => {
        const sources = all.map((lines, i) => ({
          name: `s${i}`,
          text: `${lines.join("\n")}\n`,
          time: i,
        }));
        await using engine = new Engine();
        const pack = await engine.pack(sources, { query, budget });
        assert(await countTokens(pack.text) <= budget);
        assert.deepEqual(await engine.pack(sources, { query, budget }), pack);
        const covered = [...pack.parts, ...pack.leftOut].reduce(
          (sum, { lines: [a, b] }) => sum + b - a + 1,
          0,
        );
        assert.equal(covered, all.flat().length);
        for (const { source, lines: [a, b] } of pack.parts) {
          assert(
            pack.text.includes(
              `[${source}:${a}-${b}]\n${all[source.slice(1)].slice(a - 1, b).join("\n")}\n`,
            ),
          );
        }
        for (const handle of pack.text.match(/ccr_\w{32}/g) ?? []) await engine.original(handle);
      },
    ),
    { seed: 5, numRuns: 60 },
  );
});

Deno.test("among equal matches, priority, errors and recency decide", async () => {
  const text = (word) => `the cache ${word} ${"and so on ".repeat(12)}`;
  const winner = async (a, b) => {
    const sources = [{ name: "a", text: text("ran"), ...a }, {
      name: "b",
      text: text("ran"),
      ...b,
    }];
    return (await new Engine().pack(sources, { query: "cache", budget: 100 })).parts.map((
      { source },
    ) => source);
  };
  assert.deepEqual(await winner({}, {}), ["a"]);
  assert.deepEqual(await winner({ time: 1 }, { time: 2 }), ["b"]);
  assert.deepEqual(await winner({}, { text: text("failed") }), ["b"]);
  assert.deepEqual(await winner({ time: 2 }, { time: 1, priority: 1 }), ["b"]);
});

Deno.test("tools pack prints the matching passage, and its handles resolve", async () => {
  using cli = new Cli();
  const args = [
    "tools",
    "pack",
    cli.write("a.log", serviceLog()),
    "--query",
    "checksum",
    "--budget",
    "900",
  ];
  const { stdout } = await cli.run(args);
  assert(stdout.includes(ODD_LINE));
  assert.equal(
    (await cli.run(["tools", "retrieve", stdout.match(/ccr_\w+/)[0]])).stdout,
    serviceLog(),
  );
});
