import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer";
import { withGaps } from "../../../engine/compressors/gaps.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { json } from "../../../engine/compressors/json.ts";
import { log } from "../../../engine/compressors/log.ts";
import { ndjson } from "../../../engine/compressors/ndjson.ts";
import { terminal } from "../../../engine/compressors/terminal.ts";
import { many, view } from "./views.ts";

const request = (n) =>
  `2026-03-01T10:00:${10 + n % 50}Z INFO GET /api/items/${n} 200 ms=${3 + n * 7 % 45}`;
const order = (n) => ({ id: n, name: `order-${n}`, state: n % 2 ? "paid" : "sent", note: "" });
const ODD = "2026-03-01T10:00:30Z ERROR ledger checksum mismatch in shard 7";

Deno.test("a 25 KB log shrinks to under a tenth and keeps its one error", async () => {
  const text = many(480, request).with(200, ODD).join("\n");
  assert.ok(text.length > 25_000 && log.detects(readInput(text)));
  assert.ok((await view(log, text)).includes(ODD));
  assert.ok(countTokens(await view(log, text)) < countTokens(text) / 10);
});

Deno.test("each line of a log is shown whole or lies in a gap that names its number", async () => {
  const lines = many(300, request).with(90, ODD);
  let next = 1;
  for (const line of (await view(log, lines.join("\n"))).split("\n")) {
    const gap = /^\[lines? (\d+)(?:-(\d+))?:/.exec(line);
    if (gap) assert.equal(Number(gap[1]), next);
    else assert.equal(line, lines[next - 1]);
    next = gap ? Number(gap[2] ?? gap[1]) + 1 : next + 1;
  }
  assert.equal(next, 301);
});

Deno.test("stack traces, failing summaries and the query's matches stay visible", async () => {
  const trace = `${ODD}\nTypeError: x is undefined\n    at pay (pay.js:3:9)`;
  const text = many(300, request).with(50, trace).with(150, "1400 passed, 3 errors").join("\n");
  const shown = await view(log, text, { query: "217" });
  for (const fact of [trace, "1400 passed, 3 errors", request(217)]) {
    assert.ok(shown.includes(fact), fact);
  }
});

Deno.test("a repeated error is shown a few times and counted", async () => {
  const shown = await view(log, many(300, (n) => n % 3 ? request(n) : ODD).join("\n"));
  assert.equal(shown.split(ODD).length - 1, 2);
  assert.match(shown, /first of 100 alike/);
});

Deno.test("source, prose, diffs, search hits and listings are not logs", () => {
  const shapes = [
    (n) => `const LIMIT_${n} = ${n};`,
    (n) => `In chapter ${n} the story goes on.`,
    (n) => n ? `+${request(n)}` : "@@ -0,0 +1,99 @@",
    (n) => `app.log:${n}:${request(n)}`,
    (n) => `${n}:${request(n)}`,
    (n) => `-rw-r--r-- 1 dev dev ${n} 2026-03-01 10:00:00 file${n}`,
    (n) => `VARIABLE_${n}=value`,
  ];
  for (const line of shapes) {
    assert.ok(!log.detects(readInput(many(100, line).join("\n"))), line(1));
  }
});

Deno.test("a BOM, CRLF and colour give the same lines as the clean text", () => {
  assert.deepEqual(readInput("\ufeff\x1b[31ma\x1b[0m\r\n\r\nb\r\n"), readInput("a\n\nb\n"));
});

Deno.test("text that was drawn over is never passed off as complete", () => {
  const input = readInput("get 10%\rget 99%\r\x1b[Kdone\nab\bc");
  assert.deepEqual(input.lines, ["done", "ac"]);
  assert.equal(terminal.tighten(input), undefined);
});

Deno.test("additions and removals that only colour told apart stay distinct", () => {
  const hunk = "\x1b[36m@@ -1 +1 @@\x1b[m\n";
  assert.equal(
    readInput(`${hunk}a \x1b[31mx\x1b[m\x1b[32my\x1b[m`).lines[1],
    "a [-x-]{+y+}",
  );
  assert.equal(readInput(`${hunk}\x1b[32m+\x1b[m\x1b[32my\x1b[m`).lines[1], "+y");
});

Deno.test("tightening folds only identical lines, and compressing drops progress frames", async () => {
  const frames = many(20, (n) => `Downloading model ${n * 5}%`);
  const input = readInput([...frames, ...many(30, () => "waiting")].join("\n"));
  const folded = ["waiting", "[the line above, 29 more times]"];
  assert.deepEqual(terminal.tighten(input), [...frames, ...folded]);
  assert.equal(
    await view(terminal, input.text),
    ["[lines 1-19: 19 progress frames]", frames[19], ...folded].join("\n"),
  );
});

Deno.test("a gap that costs more than its lines is not made", () => {
  const parts = withGaps(["a"], [{ from: 0, to: 0 }], new Set(), { describe: () => "1 row" });
  assert.deepEqual(parts, ["a"]);
});

Deno.test("one-line JSON keeps odd records and says how many others it left out", async () => {
  const orders = many(200, order).with(77, { ...order(77), state: "held" });
  const shown = await view(json, JSON.stringify({ data: { orders } }));
  const left = [...shown.matchAll(/left out: (\d+) record/g)].reduce((n, [, c]) => n + +c, 0);
  assert.ok(left > 180 && shown.includes('"order-77","state":"held"'));
  assert.equal(left + shown.match(/"id":/g).length, 200);
});

Deno.test("null, empty and missing values stay distinct", async () => {
  const orders = many(200, order);
  orders[40].note = null;
  delete orders[80].note;
  const shown = await view(json, JSON.stringify(orders, null, 2));
  for (const n of [0, 40, 80]) assert.ok(shown.includes(JSON.stringify(orders[n])));
});

Deno.test("JSON keeps number spellings, and tightening removes only whitespace", async () => {
  const text = '{ "id": 18501239747819281841, "a": [ 1.10, 1E3, -0 ], "s": "a \\" b" }';
  const dense = '{"id":18501239747819281841,"a":[1.10,1E3,-0],"s":"a \\" b"}';
  assert.deepEqual(await json.tighten(readInput(text)), [dense]);
  assert.equal(await view(json, text), dense);
});

Deno.test("malformed or very deep JSON is declined", async () => {
  for (const text of ['[{"a":1},{"a":', "[".repeat(50_000) + "]".repeat(50_000)]) {
    assert.equal(await json.compress(readInput(text), {}), undefined);
  }
});

Deno.test("an agent sees every comment and every name", async () => {
  const bodies = many(60, (n) => `please rename helper ${n}`);
  const names = many(60, (n) => `package-${n}`);
  const text = JSON.stringify({
    comments: bodies.map((body, id) => ({ id, body })),
    names,
    orders: many(60, order),
  });
  const shown = await view(json, text, { forAgent: true });
  for (const fact of [...bodies, ...names, ...many(60, (n) => `order-${n}`)]) {
    assert.ok(shown.includes(`"${fact}"`), fact);
  }
});

Deno.test("a cut never falls inside an emoji", async () => {
  for (const pad of ["a", "ab"]) {
    const lines = many(100, (n) => `10:00:00 INFO ${pad}${"😀".repeat(40)} ${n}`);
    const shown = await view(log, lines.join("\n"));
    assert.ok(shown.includes("…") && shown.isWellFormed());
  }
});

Deno.test("NDJSON keeps outliers, rare messages and lines that are not JSON", async () => {
  const line = (ms, msg = "served") => JSON.stringify({ level: 30, ms, msg });
  const odd = [line(9000), line(5, "switched to standby"), "Segmentation fault"];
  const lines = many(300, (n) => n % 100 === 60 ? odd[(n - 60) / 100] : line(n * 7 % 40));
  const shown = (await view(ndjson, lines.join("\n"))).split("\n");
  assert.ok(shown.length < 15);
  for (const fact of odd) assert.ok(shown.includes(fact), fact);
});

Deno.test("an array of numbers keeps its outlier, and its gaps count the rest", async () => {
  const shown = await view(json, JSON.stringify(many(5000, (n) => n * 7 % 90).with(1234, -40404)));
  const left = [...shown.matchAll(/(\d+) numbers?, \d+ to \d+/g)].reduce((n, [, c]) => n + +c, 0);
  const kept = JSON.parse(shown.replace(/\[left out: .*\]/g, ""));
  assert.ok(kept.includes(-40404) && kept.length < 30);
  assert.equal(left + kept.length, 5000);
});

Deno.test("an array of points keeps the one that lies far off", async () => {
  const shown = await view(
    json,
    JSON.stringify(many(900, (n) => [n, n % 7]).with(400, [400, 9e5])),
  );
  assert.match(shown, /^\[\n\[0,0\],[^]*\d+ records[^]*\[400,900000\]/);
  assert.ok(shown.length < 300);
});
