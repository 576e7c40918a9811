import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { yaml } from "../../../engine/compressors/yaml.ts";
import { view as viewBy } from "./views.ts";

const view = (text, options) => viewBy(yaml, text, options);
const many = (length, make) => Array.from({ length }, (_, n) => make(n));
const service = (n) =>
  `kind: Service
name: svc-${n}
spec:
  app: svc-${n}
  image: shop/base:1.10
  restart: always
  tls: true
  env:
  - name: REGION
    value: "eu-west"
  - name: LEVEL
    value: info
  args:
  - serve
  - --quiet
`;
const stream = (documents) => documents.map((document) => `---\n${document}`).join("");
const withThird = (from, to) => stream(many(6, service).with(2, service(2).replace(from, to)));

Deno.test("what documents share is stated once, and every name stays", async () => {
  const text = stream(many(20, service));
  assert.ok(yaml.detects(readInput(text)));
  const shown = await view(text);
  assert.equal(shown.split("shop/base:1.10").length, 2);
  assert.match(shown, /\[lines 17-320: like Service svc-0 but svc-0→svc-1 \|/);
  for (const name of many(20, (n) => `svc-${n}`)) assert.ok(shown.includes(name), name);
});

Deno.test("a changed, added, removed or reordered value shows beside its record's name", async () => {
  for (
    const [from, to, told] of [
      ["1.10", "1.1", "spec.image: shop/base:1.1 |"],
      ["info", "debug", "spec.env[LEVEL].value: debug"],
      ["  tls: true\n", "", "no spec.tls"],
      ["  tls: true\n", "  tls: true\n  root: ~\n", "spec.root: ~"],
      ["  tls: true\n", "  # by hand\n  tls: true\n", "spec.{# by hand}"],
      ["serve\n  - --quiet", "--quiet\n  - serve", "spec.args: [--quiet, serve]"],
      ["app: svc-2", "app: svc-0", "spec.app: svc-0"],
    ]
  ) assert.ok((await view(withThird(from, to))).includes(`svc-0→svc-2, ${told}`), told);
});

Deno.test("a very long list keeps its odd record, and names the rest", async () => {
  const item = (n) => `- name: host-${n}\n  zone: north\n  disk: ${n === 150 ? "tape" : "ssd"}\n`;
  const shown = await view(`hosts:\n${many(300, item).join("")}`);
  assert.ok(shown.includes("disk: tape") && shown.split("\n").length < 25);
  for (const name of many(300, (n) => `host-${n}`)) assert.ok(shown.includes(name), name);
});

Deno.test("a record that the query matches is shown whole", async () => {
  assert.ok((await view(stream(many(9, service)), { query: "5" })).includes(service(5)));
});

Deno.test("a long comment keeps its start and its cautions", async () => {
  const filler = many(9, () => "# some more words about this file").join("\n");
  const shown = await view(`${filler}\n# Do not edit.\n${service(0)}`);
  assert.ok(shown.includes("[lines 3-9: 7 comment lines]\n# Do not edit."));
});

Deno.test("CRLF and a BOM change nothing, cut-off text has a view, and deep text is declined", async () => {
  const text = withThird("info", "debug");
  assert.equal(await view(`\ufeff${text.replaceAll("\n", "\r\n")}`), await view(text));
  assert.match(await view(text.slice(0, -60)), /debug/);
  assert.equal(await yaml.compress(readInput("- ".repeat(50_000)), {}), undefined);
});

Deno.test("prose, logs, source and search hits are not YAML", () => {
  for (
    const part of [
      (n) => `Step${n}:\n- open the lid of the box\n- take out what is in it`,
      (n) => `INFO: request ${n}\nWARNING:\n  slow: yes\n  ms: ${n}`,
      (n) => `# Model ${n}\nclass Point${n}:\n    x: int\n    y: int`,
      (n) => `${n}: value = ${n}`,
      (n) => `app.ts:${n}: value = ${n}`,
    ]
  ) assert.ok(!yaml.detects(readInput(many(30, part).join("\n"))), part(1));
});
