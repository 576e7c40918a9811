import assert from "node:assert/strict";
import { demoRequests, request, runDashboard } from "../support/dashboard.ts";
import { DIALECTS } from "../support/dialects.ts";
import { testGateway, TOOLS } from "../support/gateway.ts";
import { ODD_LINE, serviceLog, shell } from "../support/samples.ts";
import { localPage } from "./support/local_browser.ts";

const MARKUP = `<img src="x" onerror="document.title='ran'"></script><b>bold</b>`;

Deno.test("the dashboard shows losses, unknowns and faults plainly, each with its basis", async () => {
  await using dashboard = await runDashboard({
    requests: [
      request({ fresh: -20_000, prefixFaults: 1, project: MARKUP }),
      request({ daysAgo: 1, fresh: 10_000 }),
      request({ daysAgo: 2, agent: "pi", model: "nobody's" }),
      request({ daysAgo: 3, agent: "codex", usage: undefined }),
      request({ daysAgo: 300, fresh: 50_000 }),
    ],
  });
  await using browser = await localPage();
  const { page, text, press } = browser;
  await browser.open(dashboard.link);
  assert.match(await text(".tile.spend"), /provider-reported\s+\$2\.00/);
  assert.match(await text(".tile.saved"), /a net loss\s+inferred\s+−\$0\.10/);
  assert.match(await text(".notices"), /1 fault.*1 unpriced request.*1 request without usage/s);
  assert.match(await text("table"), /codex.*\tunknown\t.*\npi.*\tunpriced\tunpriced/s);
  assert.match(await text(".score"), /inferred\s+\d+ of 100/);
  const [up, down] = await page.$$eval(
    "figure.saved :is(.up, .down)",
    (bars) => bars.map((bar) => bar.getBoundingClientRect().toJSON()),
  );
  assert(Math.abs(down.height - 2 * up.height) < 1 && Math.abs(down.top - up.bottom) < 1);
  await page.focus(".plots");
  for (const says of [/Saved \$0\.10/, /Spend unpriced/, /Spend unknown/]) {
    await page.keyboard.press("ArrowLeft");
    assert.match(await text(".readout"), says);
  }
  await press("Project");
  await press("Year");
  assert.match(await text(".tile.saved"), /inferred\s+\$0\.40/);
  assert((await text("table")).includes(MARKUP));
  assert.deepEqual(browser.problems, []);
  assert.deepEqual(browser.requests.filter((url) => !url.startsWith(`${dashboard.origin}/`)), []);
});

Deno.test("the token leaves the address bar, outlasts a reload and reaches no other port", async () => {
  await using dashboard = await runDashboard();
  const received = [];
  await using neighbour = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (asked) => {
    received.push(asked.url, ...asked.headers.values());
    return new Response("another site");
  });
  await using browser = await localPage();
  const { page, text } = browser;
  await browser.open(dashboard.origin);
  assert.match(await text("main"), /locked/);
  await page.goto(dashboard.link);
  await page.waitForSelector(".empty");
  assert.equal(await page.evaluate(() => location.href), `${dashboard.origin}/`);
  await page.reload().then(browser.settled);
  assert.match(await text("main"), /No requests.*No result has been shortened/s);
  await Promise.all([
    page.waitForNavigation(),
    page.evaluate((url) => location.assign(url), `http://127.0.0.1:${neighbour.addr.port}/`),
  ]);
  const kept = await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
  const token = new URL(dashboard.link).hash.slice(1);
  assert(received.length > 0 && !`${received}${kept}`.includes(token));
});

Deno.test("a view stands beside its original as text, with its pages, however large", async () => {
  const model = "claude-opus-5";
  await using gateway = testGateway({ mode: "pixel", pixelModels: [model] });
  const drawn = DIALECTS[0].request([shell("./serve | tail -400", serviceLog(2))], TOOLS);
  await gateway.relay(JSON.stringify({ ...drawn, model }));
  await gateway.send([shell("./serve", `${serviceLog()}\nERROR ${MARKUP}\x1b`)]);
  const put = (text) => gateway.engine.store.put(new TextEncoder().encode(text));
  const [tall, wide] = [await put(serviceLog(3, 150_000)), await put("wide ".repeat(2e6))];
  await using dashboard = await runDashboard({ home: gateway.home });
  await using browser = await localPage();
  const { page, text, press, settled } = browser;
  await browser.open(dashboard.link);
  for (const side of [".view", ".original"]) assert((await text(side)).includes(MARKUP));
  assert((await text(".original")).includes(`${MARKUP}␛`));
  const kept = await page.$$eval(".kept", (lines) => lines.map((line) => line.innerText));
  assert(kept.length < 50 && kept.some((line) => line.includes(ODD_LINE)));
  assert.equal(await page.$(".text :is(img, b)"), null);

  await page.click(".list button:last-child").then(settled);
  assert(await page.$eval(".view img", (img) => img.decode().then(() => img.naturalWidth > 100)));

  async function show(handle) {
    await page.locator("form input").fill(handle);
    await page.click("form button").then(settled);
  }
  await show(wide);
  assert((await text(".comparison")).length < 250_000);
  await show(tall);
  await press("›");
  await page.keyboard.press("Enter").then(settled);
  assert.match(await text(".original .pager"), /of 150/);
  const lines = await page.$$eval(".original .line", (all) => all.map((e) => e.dataset.number));
  assert.deepEqual([lines.length, lines[0]], [1000, "2001"]);
  assert.deepEqual(browser.problems, []);
  await show("nonsense");
  assert.match(await text(".comparison [role=alert]"), /handle/);
});

Deno.test("a year of requests fits a phone's width", async () => {
  await using dashboard = await runDashboard({ requests: demoRequests(365) });
  await using browser = await localPage();
  await browser.page.setViewport({ width: 360, height: 700 });
  await browser.open(dashboard.link);
  await browser.press("All");
  assert.match(await browser.text(".chart h2"), /By week/);
  assert.equal(await browser.page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.deepEqual(browser.problems, []);
});
