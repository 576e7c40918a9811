import assert from "node:assert/strict";
import { writeView } from "../../../engine/compressors/gaps.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { factored, withoutFactored } from "../../../engine/compressors/prefixes.ts";
import { test } from "../../../engine/compressors/test.ts";
import { fixture } from "./views.ts";

const many = (length, make) => Array.from({ length }, (_, n) => make(n)).join("\n");
async function view(text, options = {}) {
  const parts = await test.compress(readInput(text), options);
  return parts ? writeView(parts, 1) : text;
}
function assertShows(shown, facts) {
  for (const fact of facts) assert.ok(shown.includes(fact), `${fact} is not in:\n${shown}`);
}

Deno.test("failures, skips, warnings and totals stay, for an agent and on request", async () => {
  for (const forAgent of [true, false]) {
    assertShows(await view(fixture("test"), { forAgent }), [
      "test_total[31]",
      "assert 62 == 60",
      "test_shop.py:6",
      "JSONDecodeError: Expecting property name",
      "SKIPPED (needs a database)",
      "total() will need a currency",
      "2 failed, 50 passed, 1 skipped",
    ]);
  }
});

Deno.test("the passes that gaps count add up to the runner's own total", async () => {
  for (const [name, total] of [["test", 50], ["test-vitest", 44], ["test-node", 44]]) {
    const counts = (await view(fixture(name))).matchAll(/^\[line.*?(\d+) passed/gm);
    assert.equal([...counts].reduce((sum, [, count]) => sum + Number(count), 0), total, name);
  }
});

const RUNNERS = {
  go: [
    (n) => `=== RUN   TestA${n}\n--- PASS: TestA${n} (0.00s)`,
    "--- SKIP: TestB (0.00s)",
    "FAIL",
  ],
  cargo: [(n) => `test a::b${n} ... ok`, "test a::c ... ignored", "test result: ok. 40 passed"],
  bun: [(n) => `(pass) cart > a${n} [1.00ms]`, "(fail) cart > b [2.00ms]", " 40 pass\n 1 fail"],
  TAP: [(n) => `ok ${n} - adds`, "ok 41 - refunds # SKIP no database", "1..41"],
  unittest: [
    (n) => `test_a${n} (shop.Cart)\nAdds an item. ... ok`,
    "test_b (shop.Cart)\nRefunds. ... skipped 'no database'",
    "Ran 41 tests in 0.1s",
  ],
  ctest: [
    (n) => `    Start ${n}: a${n}\n${n}/41 Test #${n}: a${n} ........   Passed    0.01 sec`,
    "41/41 Test #41: b ........***Timeout   9.01 sec",
    "98% tests passed, 1 tests failed out of 41",
  ],
  Maven: [
    (n) =>
      `[INFO] Running shop.A${n}Test\n` +
      "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s",
    "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.1 s",
    "[INFO] Tests run: 82, Failures: 0, Errors: 0, Skipped: 1",
  ],
  dotnet: [(n) => `  Passed Shop.A${n} [1 ms]`, "  Failed Shop.B [3 ms]", "Total tests: 41"],
  RSpec: [
    (n) => `  adds item ${n}`,
    "  when empty\n    refunds (FAILED - 1)",
    "Finished in 1 second\n41 examples, 1 failure",
  ],
  "an unknown runner": [(n) => `[PASS] adds ${n}`, "[BROKE] refunds", "41 tests, 1 broke"],
};
for (const [runner, [pass, odd, totals]] of Object.entries(RUNNERS)) {
  Deno.test(`the one test that did not pass stays: ${runner}`, async () => {
    const text = `${many(20, pass)}\n${odd}\n${many(20, (n) => pass(n + 20))}\n${totals}`;
    assert.ok(test.detects(readInput(text)));
    assertShows(await view(text), [odd, totals]);
    assert.ok((await view(text)).length < text.length / 3);
  });
}

Deno.test("a failure's values stay even where they look like passing tests", async () => {
  const values = many(12, (n) => `    ✓ step ${n} of the expected report`);
  const diff = many(12, (n) => `+ migration ${n} of the shop ... ok`);
  const text = `${diff}\n  ● prints a report\n\n${values}\n\nTests: 1 failed, 1 total`;
  assertShows(await view(text), [values, diff]);
});

Deno.test("the test that was running when the output stopped stays", async () => {
  assertShows(await view(`${many(30, RUNNERS.go[0])}\n=== RUN   TestHangs`), ["TestHangs"]);
});

Deno.test("an agent that ran a few tests sees each, and a query's test stays", async () => {
  const few = many(6, RUNNERS.bun[0]);
  assert.equal(await view(few, { forAgent: true }), few);
  assertShows(await view(many(40, RUNNERS.bun[0]), { query: "a17" }), ["cart > a17"]);
});

Deno.test("tightening keeps every word, and the spacing of a failure's values", async () => {
  const words = (text) => new Set(text.match(/[a-z\d]+/gi));
  for (const name of ["test", "test-vitest"]) {
    const text = `${fixture(name)}E   assert 'a    b' == 'a b'`;
    const tight = (await test.tighten(readInput(text))).join("\n");
    assert.ok(words(readInput(text).text).isSubsetOf(words(tight)));
    assert.ok(tight.endsWith("E   assert 'a    b' == 'a b'") && tight.length < text.length * 0.8);
  }
});

Deno.test("a checklist and source code are not taken for a test run", () => {
  assert.ok(!test.detects(readInput(many(20, (n) => `✓ step ${n} is installed`))));
  assert.ok(!test.detects(readInput(Deno.readTextFileSync(new URL(import.meta.url)))));
});

Deno.test("a stated prefix counts the lines that are shown, and none is taken for whole", async () => {
  const prefix = "tests/integration/warehouse/shipping/europe/carriers/test_orders.py::";
  const group = (name) => many(8, (n) => `${prefix}${name}::test_${n} PASSED`);
  const text = [
    many(20, (n) => `${prefix}test_${n} PASSED`),
    group("TestRefundsOfPartlyShippedOrdersInAnotherCurrency"),
    many(10, () => `${prefix}test_retried_until_stable PASSED`),
    many(20, (n) => `${prefix}test_last_${n} PASSED`),
    "58 passed",
  ].join("\n");
  const tight = await test.tighten(readInput(text));
  let stated = "", left = 0;
  const whole = tight.flatMap((line) => {
    const statement = /^\[(\d+) lines below start with (".*")\]$/.exec(line);
    if (!statement) return left-- > 0 ? stated + line : line;
    [left, stated] = [Number(statement[1]), JSON.parse(statement[2])];
    return [];
  });
  const lines = text.split("\n");
  assert.deepEqual(whole, lines.toSpliced(29, 9, "[the line above, 9 more times]"));
  const rows = factored(await test.tighten(readInput(lines.toSpliced(28, 10).join("\n")))).split(
    "\n",
  );
  assert.equal(rows.filter((row) => row.includes("below start with")).length, 2);
  assert.deepEqual(withoutFactored(rows, "").filter((row) => /passed/i.test(row)), ["58 passed"]);
});
