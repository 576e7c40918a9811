import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { status } from "../../../engine/compressors/status.ts";
import { claims, fixture, many, view } from "./views.ts";

Deno.test("a long status keeps the branch, the deletion and what is untracked", async () => {
  const text = fixture("status");
  const shown = await view(status, text);
  assert.ok(claims(status, text) && shown.length < text.length * 0.7);
  for (const fact of ["On branch main", "deleted:    README.md", "notes.txt"]) {
    assert.ok(shown.includes(fact), fact);
  }
});

Deno.test("every conflict stays, however many there are", async () => {
  const conflicts = many(40, (n) => `UU src/clash${n}.ts`).join("\n");
  const text = ["## main...origin/main [behind 2]", conflicts, ...many(40, (n) => ` M a/${n}.ts`)];
  assert.ok((await view(status, text.join("\n"))).startsWith(`${text[0]}\n${conflicts}`));
});

Deno.test("an agent sees every name, and a short status as it is", async () => {
  const input = readInput(fixture("status"));
  assert.equal(await status.compress(input, { forAgent: true }), undefined);
  const dense = (await status.tighten(input)).join("\n");
  assert.ok(dense.length < input.text.length * 0.7);
  for (const name of input.text.split(/[\s/]+/)) assert.ok(dense.includes(name), name);
  const short = readInput(many(9, (n) => ` M src/f${n}.ts`).join("\n"));
  assert.equal(await status.compress(short, {}) ?? await status.tighten(short), undefined);
});
