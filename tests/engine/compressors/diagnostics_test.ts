import assert from "node:assert/strict";
import { diagnostics } from "../../../engine/compressors/diagnostics.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { claims, fixture, view as viewBy } from "./views.ts";

const view = (text, options) => viewBy(diagnostics, text, options);
const many = (length, make) => Array.from({ length }, (_, n) => make(n + 1)).join("\n");
const unused = (n) => `src/a.c:${n}:7: warning: unused variable ‘v${n}’ [-Wunused-variable]`;

Deno.test("a compiler's error keeps its place, code and label, and the totals stay", async () => {
  const text = fixture("diagnostics");
  const shown = await view(text);
  assert.match(shown, /15:29 error\[E0308\]: mismatched types \| expected `String`, found integer/);
  assert.ok(shown.includes("src/main.rs") && shown.endsWith(text.trimEnd().split("\n").at(-1)));
  assert.ok(shown.length < text.length / 10);
  assert.equal(await view(`\ufeff${text.replaceAll("\n", "\r\n")}`), shown);
});

Deno.test("the lines that complete an error stay with it", async () => {
  assert.match(
    await view(fixture("diagnostics-javac")),
    /B\.java:1 error: cannot find symbol.*foo\(\)/,
  );
});

Deno.test("each way of writing a place is read, and no error is only counted", async () => {
  const formats = [
    (n) => `src/app.ts(${n},5): error TS2304: Cannot find name 'v${n}'.`,
    (n) => `C:\\My Code\\app.cs(${n},5): error CS0103: No name 'v${n}' [app.csproj]`,
    (n) => `[ERROR] /srv/app.java:[${n},5] cannot find symbol 'v${n}'`,
    (n) => `./app.go:${n}:5: 'v${n}' declared and not used`,
    (n) => `app.py:${n}: error: Name 'v${n}' is not defined  [name-defined]`,
    (n) => `${n === 1 ? "/srv/app.js\n" : ""}  ${n}:5  error  'v${n}' is not defined  no-undef`,
    (n) => `app.ts:${n}:5 lint/a/noUndeclared ━━━━━\n\n  × 'v${n}' is new.\n\n  > ${n} │ v\n`,
    (n) => `\nIn app.sh line ${n}:\necho $v\n     ^-- SC1072 (error): Unexpected 'v${n}'.\n`,
  ];
  for (const format of formats) {
    const text = many(40, format);
    assert.ok(diagnostics.detects(readInput(text)), format(1));
    const shown = await view(text);
    assert.match(shown, /40 findings[^]*app\.\w+/);
    for (let n = 1; n <= 40; n++) assert.match(shown, new RegExp(`^ ${n}\\b.*'v${n}'`, "m"));
  }
});

Deno.test("a common warning is counted, while a rare one and the query's match are shown", async () => {
  const text = `${many(100, unused)}\nsrc/b.c:9:1: warning: no return statement [-Wreturn-type]`;
  const shown = await view(text, { query: "v57" });
  for (const fact of ["src/b.c:9:1 warning: no return", "‘v57’", "98 more -Wunused-variable"]) {
    assert.ok(shown.includes(fact), fact);
  }
});

Deno.test("a rare rule that shares a line of a script with a common one is shown", async () => {
  const frame = (n) => `\nIn a.sh line ${n}:\nrm $v\n   ^-- SC2086 (info): Double quote it.`;
  assert.match(await view(`${many(30, frame)}\n^-- SC2115 (warning): May be /.`), /30 SC2115/);
});

Deno.test("an agent sees the place and the name of every warning", async () => {
  const shown = await view(many(100, unused), { forAgent: true });
  for (let n = 1; n <= 100; n++) {
    assert.ok(shown.includes(`${n}:7 warning: unused variable ‘v${n}’`));
  }
});

Deno.test("an agent with few findings sees their code frames", async () => {
  const text = many(3, (n) => `${unused(n)}\n    ${n} |   int v${n};\n      |       ^~`);
  assert.equal(await view(text, { forAgent: true }), text);
});

Deno.test("what is printed between findings stays in its place", async () => {
  const shown = await view(`${many(20, unused)}\nld: cannot find -lz\n${many(20, unused)}`);
  assert.match(shown, /^\[lines 1-20: [^]*\nld: cannot find -lz\n\[lines 22-41: /);
});

Deno.test("tightening writes a file's name once, with every place and message", async () => {
  const text = "a/b.ts(1,2): error TS1005: No.\na/b.ts(3,4): error TS1109: Not so.\nFound 2.";
  assert.deepEqual(await diagnostics.tighten(readInput(text)), [
    "a/b.ts",
    " 1,2 error TS1005: No.",
    " 3,4 error TS1109: Not so.",
    "Found 2.",
  ]);
});

Deno.test("search hits, stack frames, logs and prose are not diagnostics", () => {
  const shapes = [
    (n) => `src/a.ts:${n}:  error: string;`,
    (n) => `src/a.ts:${n}:5:const error = ${n};`,
    (n) => `    at run (src/a.ts:${n}:5)`,
    (n) => `10:00:${n + 10}: error: disk ${n} is full`,
    (n) => `See a.ts:${n}:5: it has an error.`,
  ];
  for (const line of shapes) assert.ok(!diagnostics.detects(readInput(many(40, line))), line(1));
});

Deno.test("a severity needs no colon before a rule's code", () => {
  const lines = many(20, (n) => `docs/api.md:${n + 1} error MD012/no-multiple-blanks Two blanks`);
  assert.ok(claims(diagnostics, lines));
});
