import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { stack } from "../../../engine/compressors/stack.ts";
import { fixture, view as viewBy } from "./views.ts";

const view = (text, options) => viewBy(stack, text, options);
const many = (length, make) => Array.from({ length }, (_, n) => make(n)).join("\n");

Deno.test("messages and the user's frames stay, and recursion and repeats are counted", async () => {
  const text = fixture("stack");
  assert.ok(stack.detects(readInput(text)));
  for (const fact of ["(reading 'zip')", "app.js:3:47", "app.js:7:44", "23 repeated frames"]) {
    assert.ok((await view(text)).includes(fact), fact);
  }
  assert.match(await view(text), /1 repeat of "TypeError/);
  assert.ok((await view(text)).length < text.length / 4);
  assert.equal(await view(`\ufeff${text.replaceAll("\n", "\r\n")}`), await view(text));
});

Deno.test("a frame that the query names stays", async () => {
  assert.doesNotMatch(await view(fixture("stack")), /Route\.dispatch/);
  assert.match(await view(fixture("stack"), { query: "dispatch" }), /Route\.dispatch/);
});

const FRAMES = {
  Java: [
    (n) => `\tat org.springframework.web.Filter.run${n}(Filter.java:${n})`,
    "\tat com.fasterxml.shop.CartTest.adds(CartTest.java:9)",
  ],
  ".NET": [
    (n) => `   at System.Linq.Enumerable.Step${n}(IEnumerable source)`,
    "   at Shop.Cart.Total() in C:\\shop\\Cart.cs:line 9",
  ],
  Python: [
    (n) => `  File "/venv/site-packages/flask/app.py", line ${n}, in run\n    return call()`,
    '  File "/shop/cart.py", line 9, in total\n    return 1 / 0',
  ],
  Go: [
    (n) => `net/http.serve${n}(0xc000)\n\t/usr/local/go/src/net/http/server.go:${n} +0x1d`,
    "main.total(0x0)\n\t/go/src/shop/cart.go:9 +0x2f",
  ],
  Ruby: [
    (n) => `\tfrom /var/lib/gems/3.1.0/gems/rack-3.0/lib/rack.rb:${n}:in 'call'`,
    "\tfrom /shop/cart.rb:9:in 'total'",
  ],
  PHP: [
    (n) => `#${n} /shop/vendor/laravel/Pipeline.php(${n}): Pipeline->then()`,
    "#20 /usr/share/nginx/html/Cart.php(9): Cart->total()",
  ],
};
for (const [language, [library, own]] of Object.entries(FRAMES)) {
  Deno.test(`the user's one frame stays among a ${language} library's`, async () => {
    const text = `boom\n${many(15, library)}\n${own}\n${many(15, (n) => library(n + 30))}`;
    assert.ok(stack.detects(readInput(text)));
    assert.ok((await view(text)).startsWith("boom\n") && (await view(text)).includes(own));
    assert.ok((await view(text)).length < text.length / 4);
  });
}

Deno.test("traces that differ only in their message each keep it", async () => {
  const frames = many(6, (n) => `    at step${n} (/shop/cart.js:${n + 1}:1)`);
  const shown = await view(many(4, (n) => `Error: order ${n} has no address\n${frames}`));
  for (const n of [0, 1, 2, 3]) assert.ok(shown.includes(`Error: order ${n} has no address`));
  assert.equal(shown.match(/6 frames as above at cart\.js:1/g).length, 3);
});

Deno.test("source code is not taken for a trace", () => {
  assert.ok(!stack.detects(readInput(Deno.readTextFileSync(new URL(import.meta.url)))));
});

Deno.test("idle threads are shown once and counted, and a blocked one stays", async () => {
  const thread = (name, state, lock) =>
    `"${name}" #9 prio=5 waiting\n   java.lang.Thread.State: ${state}\n` +
    `\tat shop.Pool.take(Pool.java:3)\n\t- ${lock}\n` +
    "\tat shop.Pool.work(Pool.java:9)\n\tat shop.Pool.run(Pool.java:12)\n";
  const idle = many(30, (n) => thread(`pool-${n}`, "WAITING", "parking to wait for <0x1>"));
  const shown = await view(
    [idle, thread("main", "BLOCKED", "waiting to lock <0x2>")].join("\n"),
  );
  assert.match(shown, /"pool-0"[^]*29 repeats of "pool-\* WAITING"[^]*"main"[^]*to lock <0x2>/);
});

Deno.test("a Python dump that starts with the innermost call keeps that call", async () => {
  const frames = many(8, (n) => `  File "/usr/lib/python3.11/queue.py", line ${n} in step${n}`);
  const shown = await view(`Thread 0x7f (most recent call first):\n${frames}`);
  assert.ok(shown.includes("step0") && !shown.includes("step7"));
});
