import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "../support/cli.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG, type Row, runPlainly, writeFiles } from "./support/row.ts";
import { scriptedProvider } from "./support/scripted_provider.ts";

const KEY = "dummy-key-of-the-user";
const LINES = LOG.trimEnd().split("\n");

/** The log's lines that a text holds. */
function linesIn(text: string): string[] {
  return LINES.filter((line) => text.includes(line));
}

/** Sets a user up, and gives what their launches need and must leave. */
function setUp(row: Row, desk, provider) {
  const { env, files } = row.user({ upstream: `${provider.url}/own`, key: KEY, desk });
  const written = writeFiles(desk, files);
  const assertKept = () => {
    for (const { path, headers } of provider.requests) {
      assert.match(path, /^\/own\//);
      assert.ok([...headers.values()].some((value) => value.endsWith(KEY)), "the key is missing");
    }
    for (const [path, text] of written) assert.equal(Deno.readTextFileSync(path), text);
  };
  return { env, assertKept };
}

for (const file of readdirSync(join(ROOT, "tests/e2e/agents")).sort()) {
  const name = basename(file, ".ts");
  const row: Row = (await import(`./agents/${file}`)).default;

  Deno.test(`${name} gets a short view and retrieves from it, with the user's set-up`, async () => {
    using desk = deskWithLog(await installed(name));
    await using provider = scriptedProvider(
      row.shell("./serve"),
      ({ texts }) => row.retrieve({ handle: handleIn(texts[0]), lines: "100-104" }),
    );
    const { env, assertKept } = setUp(row, desk, provider);
    const { code, stderr } = await desk.caveman([name, ...row.args], env);
    assert.equal(code, 0, stderr);

    const [view, retrieved] = provider.requests[2].texts;
    assert.ok(view.length < LOG.length / 10, view);
    assert.match(view, /ERROR checksum mismatch in shard 7/);
    // An agent's own heading may count among the original's lines.
    assert.equal(linesIn(retrieved).length, 5, retrieved);
    assert.ok(linesIn(retrieved).includes(LINES[99]) && !view.includes(LINES[99]), retrieved);
    assert.match(stderr, /caveman: Saved about [\d,]+ tokens .* with 1 result shortened/);
    assertKept();
  });

  Deno.test(`${name} with --off sends what a plain launch sends`, async () => {
    using desk = deskWithLog(await installed(name));
    await using provider = scriptedProvider(row.shell("./serve"), "done", row.shell("./serve"));
    const { env, assertKept } = setUp(row, desk, provider);
    const { stderr } = await desk.caveman(["wrap", "--off", name, ...row.args], env);
    assert.match(stderr, /caveman: Recorded \d requests and changed nothing\.\n$/);
    await runPlainly(desk, name, row.args, { NO_PROXY: "127.0.0.1", ...env });

    const [, off, , plain] = provider.requests;
    assert.deepEqual(linesIn(off.texts.at(-1)), LINES);
    assert.deepEqual([off.path, off.body.model], [plain.path, plain.body.model]);
    assert.deepEqual(off.tools, plain.tools);
    assertKept();
  });

  Deno.test(`${name}'s tested version is the pinned one`, () => {
    const read = (path) => JSON.parse(Deno.readTextFileSync(join(ROOT, path)));
    const pins = Object.values(read(`tests/e2e/installs/${name}/package.json`).dependencies);
    assert.ok(pins.includes(read(`agents/profiles/${name}.json`).tested_agent_version));
  });
}
