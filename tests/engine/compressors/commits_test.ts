import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { commits } from "../../../engine/compressors/commits.ts";
import { claims, fixture, many, view } from "./views.ts";

const hash = (n) => createHash("sha1").update(String(n)).digest("hex");
const subject = (n) => n === 30 ? 'Revert "Cache prices"' : `Adjust the step ${n}`;
const log = many(
  80,
  (n) =>
    `commit ${hash(n)}\nAuthor: dev <dev@example.com>\nDate:   2026-03-01\n\n    ${
      subject(n)
    }\n\n` +
    ` f${n}.ts | 9 ++\n 1 file changed, ${n === 50 ? 90000 : 5 + n % 7} insertions(+)\n`,
).join("\n");

Deno.test("a long log keeps its newest, reverts and giants, and counts the rest", async () => {
  for (const text of [log, log.replace(/^(commit)?/gm, (word) => word ? "* commit" : "| ")]) {
    const shown = await view(commits, text);
    assert.ok(claims(commits, text));
    for (const n of [0, 30, 50]) assert.ok(shown.includes(subject(n)), subject(n));
    const left = [...shown.matchAll(/: (\d+) commit/g)].reduce((sum, [, n]) => sum + +n, 0);
    assert.ok(left > 60);
    assert.equal(left + shown.match(/ dev: /g).length, 80);
  }
});

Deno.test("an agent sees every commit, with its message and files", async () => {
  const text = fixture("commits");
  const shown = await view(commits, text, { forAgent: true });
  for (const [, ...facts] of text.matchAll(/^commit (\w{10})|^ {4}(\S.*)|^ (\S+) +\|/gm)) {
    assert.ok(shown.includes(facts.join("")), facts.join(""));
  }
  assert.ok(shown.length < text.length * 0.8);
});

Deno.test("one-line logs are logs; checksums and timestamps are not", () => {
  const text = (line) => many(40, line).join("\n");
  assert.ok(claims(commits, text((n) => `${hash(n).slice(0, 7)} ${subject(n)}`)));
  assert.ok(!claims(commits, text((n) => `${hash(n)}  file${n}.txt`)));
  assert.ok(!claims(commits, text((n) => `${1770000000 + n} worker is up and running`)));
});
