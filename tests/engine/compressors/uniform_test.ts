import assert from "node:assert/strict";
import { Engine } from "../../../engine/engine.ts";
import { play, shell, sourceLines } from "../../support/samples.ts";
import { many } from "./views.ts";

const ODD = ["rm: cannot remove 'out/a b': Permission denied", "removed 'out/id.pem'"];
const removed = many(300, (n) => `removed 'out/part${n}.js'`).toSpliced(150, 0, ...ODD).join("\n");

Deno.test("a verbose command keeps its error and its odd file on request", async () => {
  await using engine = new Engine();
  const { type, text } = await engine.compress(removed);
  assert.equal(type, "uniform");
  assert.ok(text.length < removed.length / 10);
  for (const line of ODD) assert.ok(text.includes(line), line);
});

Deno.test("an agent sees every name that a verbose command printed", async () => {
  await using engine = new Engine();
  const [shown] = await play(engine, [shell("./clean", removed)]);
  for (let n = 0; n < 300; n++) assert.ok(shown.includes(`${n}.js`));
});

Deno.test("code, settings, fused cells and lists of remarks are not uniform output", async () => {
  await using engine = new Engine();
  const texts = [
    sourceLines("bill", 40),
    many(200, (n) => `2026-03-01 10:00,${n},4.5,rain`),
    many(200, (n) => `LIMIT_${n}=${n}`),
    many(200, (n) => `- Ask about point ${n} again`),
  ];
  for (const lines of texts) {
    assert.equal(
      (await engine.compress(lines.join("\n"), { type: "uniform" })).reason,
      "no-saving",
    );
  }
});
