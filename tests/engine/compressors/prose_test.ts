import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { prose } from "../../../engine/compressors/prose.ts";
import { detect } from "../../../engine/compressors/registry.ts";
import { Engine } from "../../../mod.ts";
import { ROOT } from "../../support/cli.ts";

const MARKDOWN = Deno.readTextFileSync(`${ROOT}/fixtures/outputs/prose.txt`);

Deno.test("Markdown comes back as it is, even on request", async () => {
  await using engine = new Engine();
  assert.equal(detect(readInput(MARKDOWN)), prose);
  assert.equal((await engine.compress(MARKDOWN)).text, MARKDOWN);
});

Deno.test("plain prose is recognised in any script", () => {
  const texts = [
    "The build failed twice last week, and nobody\ncould say why it had done so.",
    "Сборка дважды упала на прошлой неделе, и никто не знает почему.",
    "上周构建失败了两次，没有人知道原因。",
    "先週はビルドが二回失敗しましたが、理由は分かりません。",
    "فشل البناء مرتين في الأسبوع الماضي ولا أحد يعرف السبب.",
    "पिछले हफ़्ते बिल्ड दो बार विफल हुआ और कारण कोई नहीं जानता।",
  ];
  for (const text of texts) assert.equal(detect(readInput(text)), prose, text);
});

Deno.test("a program's sentences are not prose", () => {
  const shapes = [
    (n) => `10:00:${n} The worker has finished its batch of jobs.`,
    (n) => `warning: this variable number ${n} is never used again.`,
    (n) => `Finished the batch with the number ${n} without any trouble.`,
    (n) => `  field${n}:\n    description: |\n      ${n} is what this field of the form holds.`,
  ];
  for (const line of shapes) {
    const text = Array.from({ length: 40 }, (_, n) => line(n + 10)).join("\n");
    assert.ok(!prose.detects(readInput(text)), line(1));
  }
});
