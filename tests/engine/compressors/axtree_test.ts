import assert from "node:assert/strict";
import { axtree } from "../../../engine/compressors/axtree.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { fixture, many, view } from "./views.ts";

const page = (lines) => ['page "T" url=http://localhost/', ...lines].join("\n");

Deno.test("repeated rows fold, and the header and the odd row stay with their references", async () => {
  const shown = await view(axtree, fixture("axtree"));
  assert.match(shown, /"Order" \| "Customer" \| "Status"/);
  assert.match(shown, /link "1020" e\d+ .* "disputed" .* button "Refund" e\d+/);
  assert.match(shown, /\[lines \d+-\d+: \d+ rows/);
});

Deno.test("a query keeps its row and the header, or says that nothing matches", async () => {
  const shown = await view(axtree, fixture("axtree"), { query: "1033" });
  assert.deepEqual(shown.match(/link "\d+"|"Order"/g), ['"Order"', 'link "1033"']);
  assert.match(await view(axtree, fixture("axtree"), { query: "zebra" }), /nothing matches/);
});

Deno.test("a long form keeps every field", async () => {
  const name = (n) => `Field ${String.fromCharCode(97 + n % 26, 97 + n / 26)}`;
  const fields = many(70, (n) => [" generic", `  textbox "${name(n)}" e${n}`, '  text "optional"']);
  assert.equal((await view(axtree, page(fields.flat()))).match(/textbox/g).length, 70);
});

Deno.test("a long page keeps every heading and button, and all its prose for an agent", async () => {
  const prose = many(10, (n) => ` text "${n} ${"word ".repeat(60)}"`);
  const text = page(
    many(30, (n) => [` heading "Part ${n}" level=2`, ...prose, ` button "Go" e${n}`]).flat(),
  );
  const shown = await view(axtree, text);
  assert.ok(shown.length < text.length / 4);
  assert.equal(shown.match(/^h2|^button/gm).length, 60);
  assert.doesNotMatch(await view(axtree, text, { forAgent: true }), /\[lines/);
});

Deno.test("a broken or very deep tree is declined", async () => {
  for (const lines of [["   text"], [" {}"], many(500, (n) => `${" ".repeat(n + 1)}group`)]) {
    assert.equal(await axtree.compress(readInput(page(lines)), {}), undefined);
  }
});

Deno.test("a match follows its named group or its heading, between gaps that count controls", async () => {
  const text = page([
    ' heading "Returns" level=2',
    ...many(3, (n) => ` text "Rule ${n} is ${n === 1 ? "free postage" : "other"}."`),
    ...["Billing", "Delivery"].flatMap((name, at) => [
      ` group "${name}"`,
      ...many(3, (n) => `  textbox "${["Street", "Postcode", "City"][n]}" e${at * 3 + n}`),
    ]),
  ]);
  assert.deepEqual((await view(axtree, text, { query: "postcode" })).split("\n").slice(1), [
    "[text, 1 control]",
    '"Billing": textbox "Postcode" e1',
    "[text, 2 controls]",
    '"Delivery": textbox "Postcode" e4',
    "[1 control]",
  ]);
  assert.equal((await view(axtree, text, { query: "textbox" })).match(/^"Delivery": /gm).length, 3);
  assert.match(await view(axtree, text, { query: "postage" }), /^h2 "Returns": "Rule 1 is free/m);
});
