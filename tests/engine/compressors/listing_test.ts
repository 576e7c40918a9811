import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { listing } from "../../../engine/compressors/listing.ts";
import { claims, fixture, many, view } from "./views.ts";

const row = (name, size = 900, mode = "-rw-r--r--") => `${mode} 1 a a ${size} Mar  1 10:00 ${name}`;

Deno.test("find, ls -lR and tree shrink and still name their folders", async () => {
  for (const text of ["listing", "listing-long", "listing-tree"].map(fixture)) {
    const shown = await view(listing, text);
    assert.ok(claims(listing, text) && shown.length < text.length * 0.7);
    for (const folder of ["records", "protocols"]) assert.ok(shown.includes(folder), folder);
  }
});

Deno.test("huge files, odd modes, links, strays and errors stay", async () => {
  const odd = [
    row("big.ts", 7e8),
    row("open.ts", 900, "-rwxrwxrwx"),
    row("env.ts -> ../gone.ts", 9, "lrwxrwxrwx"),
    row("a.ts.orig"),
    "ls: cannot access 'x': Permission denied",
  ];
  const shown = await view(
    listing,
    many(200, (n) => odd[n / 30 - 1] ?? row(`f${n}.ts`)).join("\n"),
  );
  assert.ok(shown.split("\n").length < 25);
  for (const line of odd) assert.ok(shown.includes(line), line);
});

Deno.test("du keeps its largest entries, whatever their units", async () => {
  const lines = many(200, (n) => `${n + 100}K\t./cache/part${n}`).with(40, "1.5G\t./cache/video");
  assert.ok((await view(listing, lines.join("\n"))).includes("1.5G\t./cache/video"));
});

Deno.test("an agent sees every name, and a short ls -la as it is", async () => {
  const text = fixture("listing");
  const dense = (await listing.tighten(readInput(text))).join("\n");
  assert.ok(dense.length < text.length);
  for (const name of text.trim().split(/[/\n]/)) assert.ok(dense.includes(name), name);
  const short = readInput(["total 8", ...many(9, (n) => row(`f${n}`))].join("\n"));
  assert.equal(await listing.compress(short, {}), undefined);
  assert.deepEqual(await listing.tighten(short), short.lines);
});

Deno.test("words, numbered source and dependency trees are no listing", () => {
  for (const line of [(n) => `word${n}`, (n) => `${n}\tx = a.b;`, (n) => `├── pkg@1.${n}.0`]) {
    assert.ok(!claims(listing, many(60, line).join("\n")), line(1));
  }
});

Deno.test("counts by file keep the highest, and an archive's listing keeps its stray", async () => {
  const counts = many(200, (n) => `src/part${n}.ts:${n === 77 ? 41 : 0}`).join("\n");
  const archive = many(
    200,
    (n) =>
      `-rw-r--r-- dev/dev       940 2026-03-01 10:23 app/${n === 77 ? "id.pem" : `part${n}.ts`}`,
  ).join("\n");
  for (const [text, fact] of [[counts, "src/part77.ts:41"], [archive, "app/id.pem"]]) {
    const shown = await view(listing, text);
    assert.ok(claims(listing, text) && shown.includes(fact) && shown.length < text.length / 4);
  }
});
