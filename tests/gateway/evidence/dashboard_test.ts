import assert from "node:assert/strict";
import { get } from "node:http";
import * as fc from "fast-check";
import { sheetOf } from "../../../gateway/evidence/dashboard/sheets.ts";
import { assertOneLine } from "../../support/cli.ts";
import { request, runDashboard } from "../../support/dashboard.ts";
import { testGateway } from "../../support/gateway.ts";
import { serviceLog, shell } from "../../support/samples.ts";

const statusOf = async (response) => (await (response = await response).bytes(), response.status);

Deno.test("the dashboard's figures are those of stats and score, for the period asked", async () => {
  const requests = [0, 6, 7].map((daysAgo) => request({ daysAgo, fresh: -500 }));
  await using dashboard = await runDashboard({ requests });
  const { stats, score, since } = await dashboard.json("/api/report?days=7");
  assert.equal(stats.total.requests.value, 2);
  assert.deepEqual(stats, await dashboard.cli.json(["stats", "--since", since]));
  assert.deepEqual(score, await dashboard.cli.json(["score", "--since", since]));
  assert.equal((await dashboard.json("/api/report")).stats.total.requests.value, 3);
  assert.equal(await statusOf(dashboard.get("/api/report?days=-1")), 400);
  dashboard.cli.write("home/prices.json", "{");
  assert.match((await dashboard.json("/api/report")).error, /prices\.json/);
});

Deno.test("data needs this run's token, the dashboard's own host and its own origin", async () => {
  await using dashboard = await runDashboard({ env: { DENO_SERVE_ADDRESS: "tcp:127.0.0.1:1" } });
  await using other = await runDashboard();
  const { origin, authorization } = dashboard;
  assert.match(dashboard.link, /^http:\/\/127\.0\.0\.1:\d{4,5}\/#[\w-]{32}$/);
  for (const path of ["/api/report", "/api/views", "/api/comparison"]) {
    assert.equal(await statusOf(fetch(origin + path)), 401);
    assert.equal(await statusOf(dashboard.get(path, { authorization: other.authorization })), 401);
    for (const from of ["https://site.example", other.origin, "null"]) {
      assert.equal(await statusOf(dashboard.get(path, { origin: from })), 403);
    }
  }
  assert.equal(await statusOf(dashboard.get("/api/report", { origin })), 200);
  const headers = { authorization, host: "site.example" };
  const rebound = await new Promise((resolve) =>
    get(`${origin}/api/report`, { headers, agent: false }, (response) => {
      response.resume().on("close", () => resolve(response.statusCode));
    })
  );
  assert.equal(rebound, 403);
});

Deno.test("the page sets no cookie, holds no token and may load nothing from outside", async () => {
  await using dashboard = await runDashboard();
  const response = await fetch(dashboard.origin);
  assert(!(await response.text()).includes(new URL(dashboard.link).hash.slice(1)));
  assert.equal(response.headers.get("set-cookie"), null);
  const policy = response.headers.get("content-security-policy");
  assert.match(policy, /default-src 'none'.*frame-ancestors 'none'/);
  assert.doesNotMatch(policy, /unsafe|http|\*/);
});

Deno.test("a port that is taken or is no port gets one clear line", async () => {
  await using dashboard = await runDashboard();
  const run = (port) => dashboard.cli.run(["dashboard", "--port", port]);
  assertOneLine(await run(new URL(dashboard.origin).port), 1, /Choose another with --port/);
  assertOneLine(await run("65536"), 2, /--port must be/);
});

Deno.test("each listed view comes with its original, also when one original has two", async () => {
  await using gateway = testGateway();
  const turn = shell("./serve", serviceLog());
  await gateway.send([turn]);
  const sent = await gateway.send([turn, shell("./serve | tail -400", serviceLog())]);
  await using dashboard = await runDashboard({ home: gateway.home });
  const views = await dashboard.json("/api/views");
  const found = await Promise.all(
    views.map(({ handle, id }) => dashboard.json(`/api/comparison?handle=${handle}&id=${id}`)),
  );
  assert.notEqual(sent[0], sent[1]);
  assert.deepEqual(found.map(({ view }) => view.text), sent.toReversed());
  assert.deepEqual(found.map(({ original }) => original.text), [serviceLog(), serviceLog()]);
  for (const handle of [`ccr_${"0".repeat(32)}`, "nonsense"]) {
    assert.equal(await statusOf(dashboard.get(`/api/comparison?handle=${handle}`)), 404);
  }
});

Deno.test("a text's sheets are small, truly numbered, and add up to the text", () => {
  const run = fc.tuple(
    fc.constantFrom("x", "😀", "line\r\n", `${"y".repeat(150)}\n`, "\n"),
    fc.constantFrom(1, 999, 1000, 1001),
    fc.boolean(),
  ).map(([unit, times, isLong]) =>
    unit.repeat(isLong && unit.length < 3 && unit !== "\n" ? times * 100 : times)
  );
  const property = fc.property(fc.array(run, { maxLength: 6 }), (runs) => {
    const text = runs.join("");
    let read = "";
    for (let number = 1; number <= sheetOf(text, 1).of; number++) {
      const sheet = sheetOf(text, number);
      assert(sheet.text.length <= 100_000 && sheet.text.split("\n").length <= 1001);
      assert(sheet.text.isWellFormed());
      assert.equal(sheet.firstLine, read.split("\n").length);
      read += sheet.text;
    }
    assert(read === text);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
