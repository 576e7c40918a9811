import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { isLogged, LOGGED } from "../../../engine/compressors/logged.ts";
import { COMPRESSORS, detect } from "../../../engine/compressors/registry.ts";
import { Engine } from "../../../engine/engine.ts";
import { fixture, FIXTURES, many } from "./views.ts";

const hash = (n) => ((n + 1) * 2654435761 >>> 0).toString(16).padStart(8, "f");
const TRACE = ["java.io.IOException: reset", "\tat shop.Db.get(Db.java:41)", "\tat shop.Main.run"];

Deno.test("a logger's output gets the view that trying every shape would give it", async () => {
  const leads = [
    "2026-03-01T10:00:00Z INFO ",
    "[Sun Mar 01 10:00:00 2026] [notice] ",
    "Mar  1 10:00:00 web sshd[41]: ",
    "26/03/01 10:00:00 INFO ",
    "03-01 10:00:00.123  41  41 D Orders: ",
    "I0301 10:00:00.123456 41 orders.go:7] ",
    "10:00:00.123 [main] INFO shop.Orders - ",
    "01-Mar-2026 10:00:00.123 INFO [main] ",
    "3/1/2026 9:00:00 AM ",
    "1:M 01 Mar 2026 10:00:00.123 * ",
    "I, [2026-03-01T10:00:00.123456 #41]  INFO -- : ",
    "10:00:00 INFO ",
    "[10:00:00.123] INFO (41): ",
    "260301 100000 41 INFO ",
    "[   12.345678] ",
    "10.0.0.1 - - [01/Mar/2026:10:00:00 +0000] ",
    "web-1  | 2026-03-01 10:00:00 ",
    "[pod/web-5d8/app] 2026-03-01T10:00:00Z ",
    "level=info msg=",
    "INFO shop.http ",
  ];
  await using quick = new Engine();
  await using thorough = new Engine({ compressors: [...COMPRESSORS] });
  for (const lead of leads) {
    const plain = many(100, (n) => `${lead}sent order ${n} today`);
    for (const lines of [plain, plain.toSpliced(50, 0, ...TRACE)]) {
      assert.ok(isLogged(lines), lead);
      const view = await quick.compress(lines.join("\n"));
      assert.equal(view.type, "log", lead);
      assert.deepEqual(view, await thorough.compress(lines.join("\n")));
    }
  }
});

Deno.test("another shape with a time on every line is still that shape", () => {
  const shapes = [
    ["commits", (n) => `${hash(n)} 2026-03-01 10:00:00 Mend the order form`],
    ["listing", (n) => `-rw-r--r-- 1 ann ann 41 2026-03-01 10:00:00.123456789 +0000 f${n}.ts`],
    ["search", (n) => `logs/app.log:${n + 1}:2026-03-01 10:00:00 sent order ${n}`],
    ["search", (n) => `${n * 2 + 1}: 2026-03-01 10:00:00 sent order ${n}`],
    ["search", (n) => `${n * 2 + 101}:10:00:00 INFO sent order ${n}`],
    ["table", (n) => `3/1/2026 9:00,${n},${n % 7},paid`],
    ["build", (n) => `[10:00:00] Compiling unit${n}`],
    ["table", (n) => `2026-03-01 10:00:00,${n},${n % 7},paid`],
  ];
  for (const [shape, line] of shapes) {
    assert.equal(detect(readInput(many(100, line).join("\n")))?.name, shape);
  }
});

Deno.test("a log that is mostly stack traces, or has other output in it, takes no short cut", () => {
  const lines = many(30, (n) => `2026-03-01 10:00:00 INFO sent order ${n}`);
  assert.ok(!isLogged([...lines.flatMap((line) => [line, ...TRACE]), lines[0]]));
  assert.ok(!isLogged(lines.toSpliced(15, 0, "$ npm test")));
  assert.ok(!isLogged([...lines, "  3 passing (4ms)"]));
});

Deno.test("a log's lines behind a search's line numbers take no short cut", () => {
  assert.ok(!isLogged(many(50, (n) => `${n + 10}:10:00:00 INFO sent order ${n}`)));
});

Deno.test("one line of 10 MB is no log, and no fault", () => {
  for (const start of ["", "INFO ", "web ", "["]) {
    for (const filler of "a1 ") assert.ok(!isLogged([start + filler.repeat(10_000_000)]));
  }
});

Deno.test("the short cut keeps the registry's order, and every fixture's shape", () => {
  assert.deepEqual(COMPRESSORS.filter((each) => LOGGED.includes(each)), LOGGED);
  for (const name of FIXTURES) {
    const input = readInput(fixture(name));
    assert.equal(detect(input), COMPRESSORS.find((each) => each.detects(input)), name);
  }
});
