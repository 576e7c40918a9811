import assert from "node:assert/strict";
import { writeView } from "../../../engine/compressors/gaps.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { detect } from "../../../engine/compressors/registry.ts";
import { source } from "../../../engine/compressors/source.ts";
import { ROOT } from "../../support/cli.ts";
import { fixture } from "./views.ts";

const many = (length, make) => Array.from({ length }, (_, n) => make(n)).join("\n");
const view = async (text, options = {}) =>
  writeView(await source.compress(readInput(text), options), 1);

/** For each language: what opens a file, a signature, a statement, what ends a body and a file. */
const LANGUAGES = {
  JavaScript: ['const fs = require("fs");', "function pay(a) {", "const x = hidden(a);", "}"],
  TypeScript: ['import a from "a";', "export function pay<T>(a: T): void {", "hidden(<T> a);", "}"],
  TSX: ['import a from "a";', "const pay = (a: string) => {", "hidden(<b>{a}</b>);", "};"],
  Python: ["import os", "def pay(a, b=None):", "hidden(a, b)", ""],
  Go: ["package shop", "func (s *Shop) pay(a int) error {", "x := hidden(a)", "}"],
  Rust: ["use std::io;", "pub fn pay(a: &str) -> u8 {", "let x = hidden(a);", "}"],
  C: ["#include <stdio.h>", "static int pay(char *a)\n{", "hidden(a, NULL);", "}"],
  "C++": ["#include <map>\nclass API Shop {\npublic:", "int pay() {", "hidden(NULL);", "}", "};"],
  Java: ["package a.b;\nclass Shop {", "public int pay(int a) {", "hidden(a, 1);", "}", "}"],
  "C#": ["using System;\nclass Shop {", "public int Pay(int a)\n{", "hidden(a, 1);", "}", "}"],
  PHP: ["<?php", "function pay($a) {", "$x = hidden($a);", "}"],
  Ruby: ['require "json"\nclass Shop', "def pay(a)", "hidden(a, 1)", "end", "end"],
  Bash: ["#!/bin/bash", "pay() {", 'hidden "$1" now', "}"],
  PowerShell: ["Set-StrictMode -Off", "function Send-Pay {", "Write-Host hidden $a", "}"],
  CSS: ['@import "a.css";', ".pay > a {", "border: hidden;", "}"],
};

for (const [name, [opening, signature, statement, end, closing]] of Object.entries(LANGUAGES)) {
  Deno.test(`an outline of ${name} keeps imports and signatures, and no body`, async () => {
    const unit = `${signature}\n${many(5, () => `    ${statement}`)}\n${end}\n`;
    const text = `${opening}\n${many(3, () => unit)}\n${closing ?? ""}`;
    assert.equal(detect(readInput(text)), source);
    const shown = await view(text);
    assert.ok(shown.startsWith(opening) && !shown.includes("hidden"), shown);
    assert.equal(shown.split(signature.split("\n")[0]).length - 1, 3);
    assert.equal(await view(`\ufeff${text.replaceAll("\n", "\r\n")}`), shown);
  });
}

const FIXTURE = Deno.readTextFileSync(`${ROOT}/fixtures/outputs/source.txt`);

Deno.test("each line of source is shown exactly or lies in a gap that names it", async () => {
  for (const text of [FIXTURE, FIXTURE.slice(0, FIXTURE.length * 0.8)]) {
    const { lines } = readInput(text);
    const parts = await source.compress(readInput(text), {}) ?? lines;
    const rebuilt = parts.flatMap((part) =>
      part.holds ? lines.slice(part.from, part.to + 1) : part
    );
    assert.deepEqual(rebuilt, lines);
  }
});

Deno.test("constants, the first line of docs and the query's matches stay", async () => {
  const shown = await view(FIXTURE, { query: "bySurprise" });
  for (const fact of ["const STRIKING = 30;", "The indexes of the entries", "odd.bySurprise"]) {
    assert.ok(shown.includes(fact), fact);
  }
  assert.ok(!shown.includes("each template, prose"));
});

Deno.test("functions and tests inside a wrapper keep their signatures", async () => {
  const unit = (n) =>
    `  it("pays ${n}", () => {\n${many(6, () => "    const a = hidden();")}\n  });`;
  const shown = await view(`describe("shop", () => {\n${many(6, unit)}\n});`);
  assert.equal(shown.match(/it\("pays \d"/g).length, 6);
  assert.ok(!shown.includes("hidden"));
});

Deno.test("output that only quotes code is not source", () => {
  const code = (n) => `const a${n} = b(${n});`;
  const quotes = [
    `@@ -1,20 +1,20 @@\n${many(20, (n) => ` ${code(n)}`)}`,
    many(20, (n) => `src/a.ts:${n}:${code(n)}`),
    `# Use\n\n\`\`\`js\n${many(20, code)}\n\`\`\``,
    `${many(5, code)}\nTypeError: b\n    at pay (a.js:3:9)`,
  ];
  for (const text of quotes) assert.ok(!source.detects(readInput(text)), text);
});

Deno.test("minified code, and a language without a grammar, stay as they are", async () => {
  const perl = `use strict;\n${many(9, (n) => `sub pay${n} {\n  my $a = shift;\n}`)}`;
  for (const text of [perl, many(3, () => "var a = function(){b()};".repeat(9000))]) {
    assert.ok(source.detects(readInput(text)));
    assert.equal(await source.compress(readInput(text), {}), undefined);
  }
});

Deno.test("an outline needs permission to read, and no other", async () => {
  const program = `
    import { Engine } from "@caveman/cli";
    await using engine = new Engine();
    console.log((await engine.compress(${JSON.stringify(FIXTURE)})).type);`;
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "--no-prompt", "-R", "--config", `${ROOT}/deno.json`, "-"],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  await new Blob([program]).stream().pipeTo(child.stdin);
  assert.equal(new TextDecoder().decode((await child.output()).stdout), "source\n");
});

Deno.test("a very long file has each declaration outlined, whatever lies between them", async () => {
  const declaration = (name, sigil = "") =>
    `function ${name}(${sigil}a) {\n${many(4, () => `  ${sigil}a = hidden(${sigil}a, 1);`)}\n}\n`;
  const run = (name, sigil) => many(3000, (n) => declaration(`${name}${n}`, sigil));
  const texts = [
    [run("pay"), run("refund")].join("\n"),
    [run("pay"), "const quoted = `", run("quoted"), "`;", run("refund")].join("\n"),
    ["<?php", run("pay", "$"), run("refund", "$")].join("\n"),
  ];
  for (const text of texts) {
    const shown = await view(text);
    assert.equal(
      shown.match(/^function (?:pay|refund)\d+\(.*\n\[lines .*: body\]$/gm).length,
      6000,
    );
    assert.doesNotMatch(shown, /^function quoted\d+.*\n\[lines .*: body\]$/m);
    const line = text.split("\n").findIndex((each) => each.startsWith("function refund2999")) + 1;
    assert.ok(shown.includes(`[lines ${line + 1}-${line + 5}: body]`));
  }
});

Deno.test("code under a line with the time is still code", () => {
  const text = `Sat Jan  2 10:00:00 UTC 2027\n${fixture("source")}`;
  assert.equal(detect(readInput(text)), source);
});

Deno.test("a script of commands with nothing but options is source", () => {
  const runs = Array.from({ length: 200 }, (_, n) => `python train.py --seed=${n} --epochs=10`);
  assert.equal(detect(readInput(["set -e", 'echo "go"', ...runs].join("\n")))?.name, "source");
});
