import assert from "node:assert/strict";
import { search } from "../../../engine/compressors/search.ts";
import { claims, fixture, many, view } from "./views.ts";

const uses = many(120, (n) => `src/jobs/job${n}.ts:${n + 5}:  await sendMail(user);`);

Deno.test("many hits keep the definition, the odd one, and every file with its line", async () => {
  const odd = ["src/mail.ts:9:export function sendMail(to) {", "src/x.ts:2:// FIXME sendMail"];
  const shown = await view(search, uses.toSpliced(50, 0, ...odd).join("\n"));
  assert.ok(shown.length < uses.join().length / 2);
  for (const fact of ["9:export function sendMail(to) {", "2:// FIXME", "job77.ts:82"]) {
    assert.ok(shown.includes(fact), fact);
  }
});

Deno.test("a query's hits and grep's own errors stay", async () => {
  const error = "grep: src/private: Permission denied";
  const shown = await view(search, uses.with(90, error).join("\n"), { query: "job33" });
  assert.ok(shown.includes(error) && shown.includes("job33.ts:\n38:  await sendMail(user);"));
});

Deno.test("context goes, every match stays, and CRLF changes nothing", async () => {
  const text = fixture("search-context");
  const shown = await view(search, text);
  assert.ok(claims(search, text) && shown.length < text.length / 2);
  for (const [, hit] of text.matchAll(/^[\w/.]+:(\d+:.*)/gm)) assert.ok(shown.includes(hit), hit);
  assert.equal(await view(search, text.replaceAll("\n", "\r\n")), shown);
});

Deno.test("context on one side only is what was asked for", async () => {
  const text = many(9, (n) => `a.ini:${n}1:[db]\na.ini-${n}2-host = replica-${n}`).join("\n--\n");
  assert.equal((await view(search, text)).match(/replica/g).length, 9);
});

Deno.test("headings are a search; diagnostics, times and numbered files are not", () => {
  assert.ok(claims(search, many(9, (n) => `lib/f${n}.js\n3:a\n9:b\n`).join("\n")));
  const others = [(n) => `a.c:${n}:3: error: no`, (n) => `10:0${n}:00 up`, (n) => `${n}:  a();`];
  for (const line of others) assert.ok(!claims(search, many(9, line).join("\n")), line(1));
});
