import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { table } from "../../../engine/compressors/table.ts";
import { Engine } from "../../../mod.ts";
import { play, shell } from "../../support/samples.ts";
import { many } from "./views.ts";

const header = ["id", "name", "state", "total"];
const rows = Array.from(
  { length: 300 },
  (
    _,
    i,
  ) => [
    `${9007199254740000n + BigInt(i * 7)}`,
    `order-${i}`,
    i % 3 ? "sent" : "paid",
    `${20 + i % 17}.50`,
  ],
);
rows[120][2] = "chargeback";
rows[200][3] = "98000.00";
const all = [header, ...rows];
const joined = (separator, table = all) => table.map((row) => row.join(separator)).join("\n");
const padded = (separator) => all.map((row) => row.map((cell) => cell.padEnd(17)).join(separator));
const viewOf = (text) => new Engine().compress(text);
const keptIn = ({ text }) => text.match(/order-\d+/g);

Deno.test("a table keeps its header, its ends, a rare value and an outlier, exactly", async () => {
  const view = await viewOf(joined(","));
  for (const row of [header, rows[0], rows[120], rows[200], rows[299]]) {
    assert(view.text.includes(row.join()), row.join());
  }
  assert(keptIn(view).length < 20);
});

Deno.test("a table keeps the same rows however it was saved or printed", async () => {
  const [head, ...body] = padded(" | ");
  const forms = {
    semicolons: joined(";"),
    tabs: joined("\t"),
    quoted: joined(",", all.map((row) => row.map((cell) => `"${cell}"`))),
    windows: `\ufeff${joined(",").replaceAll("\n", "\r\n")}\r\n`,
    oldMac: joined(",").replaceAll("\n", "\r"),
    titled: `Orders for March\n\n${joined(",")}\n,,,\n`,
    markdown: [head, "--- | --- | --- | ---", ...body].map((line) => `| ${line} |`).join("\n"),
    psql: [head, header.map(() => "-".repeat(18)).join("-+"), ...body, "(300 rows)"].join("\n"),
    aligned: padded("  ").join("\n"),
  };
  const expected = keptIn(await viewOf(joined(",")));
  for (const [form, text] of Object.entries(forms)) {
    const view = await viewOf(text);
    assert.deepEqual([view.type, keptIn(view)], ["table", expected], form);
  }
});

Deno.test("null, empty and missing cells stay distinct", async () => {
  const odd = ["1,order-a,NULL,20.50", '2,order-b,"",20.50', "3,order-c,,20.50", "4,order-d"];
  const { text } = await viewOf(joined(",", all.toSpliced(50, 0, ...odd.map((line) => [line]))));
  for (const line of odd) assert(text.includes(`\n${line}\n`), line);
});

Deno.test("for an agent, a table keeps every name", async () => {
  const [view] = await play(new Engine(), [shell("./orders", joined(","))]);
  assert(view.includes("ccr_"));
  assert.equal(new Set(view.match(/order-\d+/g)).size, 300);
});

Deno.test("rows that leave off their last cells are still a table", () => {
  const ragged = [[...header, "shipped", "returned"], ...rows];
  assert.ok(table.detects(readInput(joined(",", ragged))));
});

Deno.test("numbered source that is indented with tabs is not a table", () => {
  const source = rows.map((_, i) => `${70 + i}\t\tflags.Add(option${i})`).join("\n");
  assert.ok(!table.detects(readInput(source)));
});

Deno.test("an outlier stands out among very many rows, even where their values cycle", async () => {
  const long = Array.from(
    { length: 20_480 },
    (_, i) => [i, `order-${i}`, "sent", i % 10 * 100 + i % 7],
  );
  long[7001][3] = 90_000;
  long[9001][3] = 50_000;
  const view = await viewOf(joined(",", [header, ...long]));
  for (const name of ["order-7001", "order-9001"]) assert(keptIn(view).includes(name), name);
  assert(keptIn(view).length < 20);
});

Deno.test("a value belongs to its own row, where rows above it are short", async () => {
  const ragged = rows.map((row, i) => i % 3 ? [...row, i === 250 ? "lost" : "here"] : row);
  const view = await viewOf(joined(",", [[...header, "parcel"], ...ragged]));
  assert(view.text.includes(ragged[250].join()));
});

Deno.test("a CSV is a table although its rows hold times, which look like a search's numbers", async () => {
  await using engine = new Engine();
  const rows = many(300, (n) => `${n},${new Date(n * 1e6).toISOString()},${n % 7},ok`);
  assert.equal((await engine.compress(["id,at,load,state", ...rows].join("\n"))).type, "table");
});
