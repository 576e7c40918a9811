import assert from "node:assert/strict";
import { log } from "../../../engine/compressors/log.ts";
import { Engine } from "../../../engine/engine.ts";
import { ODD_LINE, play, serviceLog, shell } from "../../support/samples.ts";
import { fixture, many, view } from "./views.ts";

Deno.test("a gap quotes the message, not the thread, host or logger before it", async () => {
  const leads = [
    "2026-03-01 10:00:00,123 INFO shop.http ",
    "2026-03-01 10:00:00.123  WARN 41 --- [pool 2 worker] c.e.shop.Orders : ",
    "Mar  1 10:00:00 web sshd[41]: ",
    "2026-03-01T10:00:00Z  INFO shop::orders: ",
    "time=2026-03-01T10:00:00Z level=info logger=shop msg=",
  ];
  for (const lead of leads) {
    const shown = await view(log, many(100, (n) => `${lead}sent order ${n} today`).join("\n"));
    assert.match(shown, /× "sent order \* today"/, lead);
  }
});

Deno.test("a log is known however its lines start, also as a search hit or a list item does", async () => {
  const leads = [
    "20260301-10:00:00:606|Orders|41|",
    "01-03-2026 10:00:00 INFO ",
    "1:M 01 Mar 2026 10:00:00.123 * ",
    "1772359200: ",
    "- 1772359200 2026.03.01 node7 ",
    "0|api  | 2026-03-01T10:00:00: ",
    "info: Shop.Orders[0]\n      ",
  ];
  for (const lead of leads) {
    const text = many(300, (n) => lead + (n === 150 ? "replica lags" : `sent order ${n} today`));
    const [shown] = await play(new Engine(), [shell("./serve", text.join("\n"))]);
    assert.ok(shown.includes("replica lags") && shown.length < 600, shown);
  }
});

Deno.test("a huge line shows its ends, its error and the query's match, and counts the rest", async () => {
  const filler = "😀 item".repeat(5000);
  const line = `10:00:00 INFO body ${filler} quota denied ${filler} Zebra ${filler} the end`;
  const shown = (await view(log, `${line}\n${serviceLog()}`, { query: "zebra" })).split("\n")[0];
  assert.match(shown, /^10:00:00 INFO body .*quota denied.*Zebra.*the end$/);
  assert.ok(shown.length < 2500 && shown.isWellFormed());
  const restored = shown.replace(/\[(\d+) characters left out\]/g, (_, n) => ".".repeat(+n));
  assert.equal(restored.length, line.length);
});

Deno.test("a log file is elided although it holds other text, which stays exact", async () => {
  const settings = JSON.stringify(many(40, (id) => ({ id, state: "on" })), null, 2);
  for (const other of [settings, fixture("prose"), fixture("stack"), fixture("test")]) {
    await using engine = new Engine();
    const [shown] = await play(engine, [shell("cat app.log", `${serviceLog()}\n${other}`)]);
    for (const line of [ODD_LINE, ...other.split("\n")]) assert.ok(shown.includes(line), line);
    assert.ok(shown.length < other.length + 1000);
  }
});

Deno.test("lines that all start with a date are a log, unless they are a table's rows", async () => {
  await using engine = new Engine();
  const log = serviceLog();
  const rows = log.split("\n").map((line, i) => `${line.slice(0, 19)},${i % 7},${i * 3},ok`);
  assert.equal((await engine.compress(log)).type, "log");
  assert.equal((await engine.compress(rows.join("\n"))).type, "table");
});

Deno.test("the far end of a wordy line counts by its words, and not by their spacing", async () => {
  const line = (end) => `2026-03-01 10:00:00 INFO ${"word ".repeat(70)}${end}`;
  const lines = many(100, () => line("all sent")).with(30, line("all \t sent"))
    .with(60, line("none sent"));
  const shown = await view(log, lines.join("\n"));
  assert.match(shown, /none sent/);
  assert.doesNotMatch(shown, /all \t sent/);
});
