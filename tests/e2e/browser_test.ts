import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Browser } from "../../agents/browser/browser.ts";
import { SqliteStore } from "../../engine/ccr/sqlite_store.ts";
import { Cli, CLI_ARGS } from "../support/cli.ts";
import { checkout, orders, tracker } from "../support/pages.ts";
import { html, serveSite } from "../support/site.ts";

const refOf = (text, words) => {
  const [, ref] = new RegExp(`${words}" (e\\d+)`).exec(text) ?? assert.fail(`${words} in ${text}`);
  return ref;
};
/** Every name leads to loopback, and of loopback only 127.0.0.1 counts as allowed. */
const confined = (options = {}) =>
  new Browser({
    resolve: () => Promise.resolve(["127.0.0.1"]),
    classify: (address) => address === "127.0.0.1" ? "loopback" : "private",
    ...options,
  });
const running = (words) => new Deno.Command("pgrep", { args: ["-f", words] }).outputSync().success;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
async function assertEnds(words) {
  for (let tries = 0; tries < 100 && running(words); tries++) await pause(100);
  assert.ok(!running(words));
}

Deno.test("a model fills in and submits a form by references alone", async () => {
  let sent;
  using site = serveSite({
    "/": checkout,
    async "/order"(request) {
      sent = Object.fromEntries(await request.formData());
      return html("<h1>Thank you</h1>");
    },
  });
  using cli = new Cli();
  const client = new Client({ name: "test", version: "0" });
  const args = [...CLI_ARGS, "mcp", "--browser"];
  await client.connect(
    new StdioClientTransport({ command: Deno.execPath(), args, env: cli.env() }),
  );
  await using _client = { [Symbol.asyncDispose]: () => client.close() };
  const call = async (name, args) =>
    (await client.callTool({ name: `browser_${name}`, arguments: args })).content[0].text;

  const page = await call("navigate", { url: site.url });
  const type = (label, text) => call("type", { ref: refOf(page, label), text });
  const click = (label) => call("click", { ref: refOf(page, label) });
  assert.match(await type("Full name", "Zoë 李"), /\+ textbox "Full name" .*value="Zoë 李"$/);
  assert.match(await type("Password", "correct horse"), /password filled/);
  assert.match(await type("Deliver on", "tomorrow"), /does not take that value/);
  await type("Deliver on", "2030-05-06");
  await type("Notes", "ring\ntwice");
  await call("click", { ref: refOf(await call("snapshot", { query: "norway" }), "Norway") });
  await click("Express");
  await click("the terms");
  assert.doesNotMatch(await call("snapshot", {}), /horse|•/);
  assert.match(await click("Place order"), /Thank you/);
  assert.deepEqual(Object.values(sent).filter(Boolean), [
    ...["Zoë 李", "correct horse", "Norway", "2030-05-06", "express", "ring\r\ntwice", "on"],
  ]);
  assert.match(await click("Express"), /stale/);
});

Deno.test("browse stores the whole tree, and leaves no process or profile", async () => {
  using site = serveSite({ "/": orders(100) });
  using cli = new Cli();
  const env = { TMPDIR: cli.dir };
  const { stdout, stderr } = await cli.run(["browse", site.url, "--query", "1077"], { env });
  assert.match(stdout, /link "1077"/, stderr);
  const whole = await cli.run(["tools", "retrieve", /ccr_\w+/.exec(stdout)[0]]);
  assert.equal(whole.stdout.match(/button "Refund"/g).length, 100);
  await using store = new SqliteStore(`${cli.home}/store.db`);
  assert.equal((await store.objects({ types: ["BrowserSnapshot"] })).length, 1);
  await assertEnds(`${cli.dir}/caveman-browser`);
  assert.deepEqual([...Deno.readDirSync(cli.dir)].filter(({ name }) => /browser/.test(name)), []);
});

Deno.test("the answer to a query names the page only if the browser is somewhere else", async () => {
  using site = serveSite({
    "/": orders(100),
    "/old": () => Response.redirect(`${site.url}/`),
  });
  using cli = new Cli();
  const firstLine = async (url) =>
    (await cli.run(["browse", url, "--query", "1077"])).stdout.split("\n")[0];
  assert.equal(await firstLine(site.url), "[text, 8 controls]");
  assert.equal(await firstLine(`${site.url}/old`), `page "Orders" url=${site.url}/`);
});

Deno.test("the browser ends when Caveman is stopped or killed", async () => {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    const asked = Promise.withResolvers();
    using site = serveSite({ "/": () => new Promise(() => asked.resolve()) });
    using cli = new Cli();
    const child = cli.spawn(["browse", site.url], { env: { TMPDIR: cli.dir } });
    await Promise.race([asked.promise, child.status]);
    assert.ok(running(`${cli.dir}/caveman-browser`));
    child.kill(signal);
    await child.stdin.close();
    await child.output();
    await assertEnds(`${cli.dir}/caveman-browser`);
  }
});

Deno.test("frames, shadow roots, scripted boxes, dialogs and new tabs can be used", async () => {
  const button = (name) => `<button onclick="this.textContent='${name} done'">${name}</button>`;
  using site = serveSite({
    "/": (request) =>
      html(`<iframe src=/near></iframe><p style="height:2000px"></p>
      <iframe src="http://other.test:${new URL(request.url).port}/far"></iframe>
      <div><template shadowrootmode=closed>${button("Shadow")}</template></div>
      <button onclick="this.textContent=confirm('Sure?')">Delete</button>
      <a href=/app target=_blank>App</a>`),
    "/near": button("Near"),
    "/far": `${button("Far")}<input aria-label=Card>`,
    "/app": tracker(120),
  });
  await using browser = confined();
  const page = await browser.navigate(site.url);
  for (const name of ["Near", "Far", "Shadow"]) {
    assert.match(await browser.click(refOf(page, name)), new RegExp(`${name} done`));
  }
  assert.match(await browser.type(refOf(page, "Card"), "42"), /value="42"/);
  assert.match(await browser.click(refOf(page, "Delete")), /Dismissed .*Sure\?[^]*"false"/);
  assert.match(await browser.click(refOf(page, "Delete"), { confirm: true }), /"true"/);
  const archive = refOf(await browser.click(refOf(page, "App")), "Archive");
  assert.doesNotMatch(await browser.click(archive), /T-0 /);
  await assert.rejects(browser.click(archive), /stale/);
});

Deno.test("a password stays hidden when it is revealed, or sent in an address", async () => {
  using site = serveSite({
    "/": `<form><input type=password id=p name=p aria-label=Secret value=hunter2>
    <button type=button onclick="p.type='text'">Show</button><a href=#top>Top</a></form>`,
  });
  await using browser = confined();
  const page = await browser.navigate(site.url);
  const shown = await browser.click(refOf(page, "Show"));
  const sent = await browser.type(refOf(page, "Secret"), "hunter3", { submit: true });
  assert.match(sent, /\?p=\*\*\*/);
  assert.doesNotMatch(page + shown + sent, /hunter/);
});

Deno.test("a revealed password stays out of the names of the elements around it", async () => {
  const field = (n) => `<input type=password value=" hunter${n}  (b ">`;
  using site = serveSite({
    "/": `<label><button type=button>Peek</button>${field(1)}</label>
    <label><input type=radio> Use ${field(2)}</label>
    <div id=row>Key ${field(3)}</div><button aria-describedby=row>Go</button>
    <fieldset aria-labelledby=row><a href=#top>Top</a></fieldset>
    <div role=button tabindex=0>Card ${field(4)}</div>
    <button onclick="document.querySelectorAll('[type=password]').forEach((p) => p.type = 'text')"
    >Show</button>`,
  });
  await using browser = confined();
  const shown = await browser.click(refOf(await browser.navigate(site.url), "Show"));
  assert.match(shown, /radio "Use \*\*\*"/);
  assert.doesNotMatch(shown, /hunter|\(b/);
});

Deno.test("no redirect, subresource, frame, worker or WebSocket reaches a refused host", async () => {
  using other = serveSite({}, "127.0.0.2");
  const pages = {
    "/": (request) => {
      const to = new URL(request.url).searchParams.get("to");
      return html(`<img src=${to}/image><iframe src=${to}/frame></iframe><script>
        fetch("${to}/fetch"); new WebSocket("${to.replace("http", "ws")}/socket");
        new Worker(URL.createObjectURL(new Blob(['fetch("${to}/worker")'])))</script>`);
    },
    "/away": () => Response.redirect(`${other.url}/redirect`),
  };
  using site = serveSite(pages);
  const visit = (browser) => browser.navigate(`${site.url}/?to=${other.url}`);
  await using guarded = confined();
  assert.match(await visit(guarded), /note "127.0.0.2 is private[^]*iframe .*unread/);
  await assert.rejects(guarded.navigate(`${site.url}/away`), /127.0.0.2 is private/);
  assert.deepEqual(other.requests, []);

  await using open = confined({ allowlist: ["127.0.0.2"] });
  await visit(open);
  for (let tries = 0; tries < 50 && other.requests.length < 5; tries++) await pause(100);
  assert.deepEqual(other.requests.sort(), ["/fetch", "/frame", "/image", "/socket", "/worker"]);
});

Deno.test("a page that hangs gets a clear error, and the next page a new browser", async () => {
  using site = serveSite({ "/hang": "<script>for (;;);</script>", "/": "<h1>Fine</h1>" });
  await using browser = confined({ timeoutMs: 8000 });
  await assert.rejects(browser.navigate(`${site.url}/hang`), /did not respond/);
  await assert.rejects(browser.snapshot(), /No page is open/);
  assert.match(await browser.navigate(site.url), /Fine/);
});
