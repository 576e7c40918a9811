import assert from "node:assert/strict";
import { writeView } from "../../../engine/compressors/gaps.ts";
import { html } from "../../../engine/compressors/html.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { detect } from "../../../engine/compressors/registry.ts";
import { ROOT } from "../../support/cli.ts";

const many = (length, make) => Array.from({ length }, (_, n) => make(n));
const view = async (text, options = {}) =>
  writeView(await html.compress(readInput(text), options), 1);
const TEXT = "Orders ship on the day that they are paid. ".repeat(6).trim();
const PAGE = `<!DOCTYPE html>
<title>Shop</title><style>p { color: red }</style><script>track("<p>")</script>
<nav><a href="/">Home</a> <a href="/about">About</a></nav>
<div class="with-sidebar"><h2>Terms &amp; fees<a href="#terms">¶</a></h2>
<p>${TEXT}<p>See <a href="https://example.com/a">this</a> and <a href="b.html">that</a>.
<ol start=3><li>10<sup>6</sup><li><del>5</del> 4</ol>
<pre>if a &lt; b:
    <b>pay</b>()</pre></div><footer>Version 2.1</footer>`;

Deno.test("a page keeps its headings, prose, lists, links and code, and says what went", async () => {
  assert.deepEqual((await view(PAGE)).split("\n"), [
    "[HTML as text. Left out: markup, 1 style, 1 script, 1 menu, 1 link target]",
    "Shop",
    "## Terms & fees",
    TEXT,
    "See this (https://example.com/a) and that.",
    "3. 10^6",
    "4. ~~5~~ 4",
    ...["```", "if a < b:", "    pay()", "```"],
    "Version 2.1",
  ]);
  assert.equal(await view(`\ufeff${PAGE.replaceAll("\n", "\r\n")}`), await view(PAGE));
});

Deno.test("an agent gets the links within a site, and the markup of an empty shell", async () => {
  assert.match(await view(PAGE, { forAgent: true }), /that \(b\.html\)/);
  const shell = readInput('<html><title>App</title><div id="root"></div><script src="a.js">');
  assert.equal(await html.compress(shell, { forAgent: true }), undefined);
});

Deno.test("cells stay in their columns, whatever they span or leave open", async () => {
  const table = "<table><tr><th>a<th>b<th>c<tr><td rowspan=2><p>1<td colspan=2>2|2<tr><td>3<td>4";
  assert.deepEqual((await view(table)).split("\n").slice(1), ["a|b|c", "1|2\\|2|", "|3|4"]);
});

Deno.test("a long table keeps its odd row, and its gaps give true lines", async () => {
  const row = (n) => `<tr><td>job${n}</td><td>${n === 70 ? "held" : "done"}</td></tr>`;
  const lines = ["<table><tr><th>name</th><th>state</th></tr>", ...many(200, row), "</table>"];
  const shown = await view(lines.join("\n"));
  assert.match(shown, /job0\|done\n\[lines 3-71: 69 rows.*\njob70\|held/);
  assert.match(await view(lines.join("")), /\[left out: 69 rows.*\njob70\|held/);
  const forAgent = await view(lines.join("\n"), { forAgent: true });
  for (const name of many(200, (n) => `job${n}`)) assert.match(forAgent, RegExp(`${name}\\b`));
});

Deno.test("a page that is an index keeps its links", async () => {
  const links = many(30, (n) => `<li><a href="#part${n}">Part ${n}</a>`).join("");
  assert.match(await view(`<html><nav><ul>${links}</ul></nav>`), /- Part 29/);
  const halves = `<html>${`<nav>${links}</nav>`.repeat(2)}`;
  assert.match(await view(halves), /- Part 29/);
});

Deno.test("a real page is recognised after HTTP headers too, and Markdown or XML is not", async () => {
  const page = Deno.readTextFileSync(`${ROOT}/fixtures/outputs/html.txt`);
  const fetched = `HTTP/1.1 404 Not Found\r\nServer: x\r\n\r\n${page}`;
  for (const text of [page, fetched]) assert.equal(detect(readInput(text)), html);
  assert.ok((await view(fetched)).startsWith("HTTP/1.1 404 Not Found\nServer: x\n[HTML"));
  for (const text of ["<p>Logo</p>\n\n# Shop\n\n<br>", '<?xml version="1.0"?><a><p>b</p></a>']) {
    assert.ok(!html.detects(readInput(text)), text);
  }
});

Deno.test("a page cut off anywhere keeps its text, and endless nesting is declined", async () => {
  for (let end = PAGE.indexOf("<p>See"); end < PAGE.length; end++) {
    assert.ok((await view(PAGE.slice(0, end))).includes(TEXT));
  }
  assert.equal(await html.compress(readInput("<div>a".repeat(500_000)), {}), undefined);
});

Deno.test("a list that starts at zero keeps its numbers", async () => {
  assert.match(await view("<ol start=0><li>Prepare<li>Pay</ol>"), /^0\. Prepare\n1\. Pay$/m);
});
