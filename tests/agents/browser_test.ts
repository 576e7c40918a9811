import assert from "node:assert/strict";
import { Guard } from "../../agents/browser/guard.ts";
import { changesBetween } from "../../agents/browser/views.ts";
import { assertOneLine, Cli } from "../support/cli.ts";

/** A guard that opens no socket: it gives back the address that it would have dialled. */
const guardOf = (answers, allowlist = []) =>
  new Guard({
    allowlist,
    resolve: () => Promise.resolve(answers.shift()),
    dial: (address) => Promise.resolve(address),
  });

Deno.test("a page reaches public and loopback addresses, and private ones only if listed", async () => {
  for (const address of ["93.184.216.34", "127.0.0.1", "::1"]) {
    assert.equal(await guardOf([[address]]).connect("site.test", 80), address);
  }
  for (const address of ["10.0.0.1", "169.254.0.1", "0.0.0.0", "::ffff:10.0.0.1", "fd00::1"]) {
    await assert.rejects(guardOf([]).connect(address, 80), /private/);
    await assert.rejects(guardOf([["93.184.216.34", address]]).connect("a.test", 80), /private/);
  }
  assert.equal(await guardOf([], ["10.0.0.0/8"]).connect("10.0.0.1", 80), "10.0.0.1");
});

Deno.test("a name that resolves differently the second time is checked again", async () => {
  const guard = guardOf([["93.184.216.34"], ["10.0.0.1"], ["127.0.0.1"]]);
  await guard.connect("site.test", 80);
  await assert.rejects(guard.connect("site.test", 80), /private/);
  await assert.rejects(guard.connect("site.test", 80), /this machine/);
});

Deno.test("an action reports a changed field, and never calls a new order no change", () => {
  const tree = (...lines) => ["page url=http://localhost/", ...lines].join("\n ");
  assert.match(
    changesBetween(tree("textbox e1", 'text "a"'), tree('textbox e1 value="x"')),
    /:\n- text "a"\n\+ textbox e1 value="x"$/,
  );
  assert.equal(changesBetween(tree("row e1", "row e2"), tree("row e2", "row e1")), undefined);
});

Deno.test("no browser, or an address that is not http, gets one clear line", async () => {
  using cli = new Cli();
  const browse = (url) => cli.run(["browse", url], { env: { CAVEMAN_BROWSER: `${cli.dir}/none` } });
  assertOneLine(await browse("localhost:3000"), 1, /no browser at .*browser\.path/);
  for (
    const url of [`file://${cli.dir}`, "javascript:void(0)", "chrome://version", "./index.html"]
  ) {
    assertOneLine(await browse(url), 1, /Only http and https/);
  }
});
