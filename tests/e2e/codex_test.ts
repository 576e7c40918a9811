import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import codex, { OFFLINE } from "./agents/codex.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG, runPlainly, writeFiles } from "./support/row.ts";
import { scriptedProvider } from "./support/scripted_provider.ts";

const bin = await installed("codex");
const CONFIG = "user/.codex/config.toml";
const KEY = { CODEX_API_KEY: "dummy" };

function providerAt(id, url) {
  return `[model_providers.${id}]\nname = "${id}"\nbase_url = "${url}"\nenv_key = "MY_KEY"\n` +
    'query_params = { version = "7" }\n';
}

Deno.test("a ChatGPT login keeps its headers, and its zstd bodies are shortened", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider(codex.shell("./serve"));
  const claims = { exp: 4e9, "https://api.openai.com/auth": { chatgpt_account_id: "account" } };
  const jwt = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.dummy`;
  writeFiles(desk, {
    [CONFIG]: `${OFFLINE}openai_base_url = "${provider.url}/own"\n` +
      `chatgpt_base_url = "${provider.url}/account"\n`,
    "user/.codex/auth.json": {
      auth_mode: "chatgpt",
      tokens: { id_token: jwt, access_token: jwt, refresh_token: "dummy", account_id: "account" },
      last_refresh: new Date().toISOString(),
    },
  });
  const { code, stderr } = await desk.caveman(["codex", ...codex.args]);
  assert.equal(code, 0, stderr);
  const [first, { path, headers, texts }] = provider.requests;
  assert.equal(first.headers.get("content-encoding"), "zstd");
  assert.deepEqual(
    [path, headers.get("authorization"), headers.get("chatgpt-account-id")],
    ["/own/responses", `Bearer ${jwt}`, "account"],
  );
  assert.ok(handleIn(texts[0]) && texts[0].length < LOG.length / 10, texts[0]);
});

Deno.test("requests go where Codex alone would send them", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider();
  writeFiles(desk, {
    [CONFIG]: `${OFFLINE}openai_base_url = "${provider.url}/user"\n` +
      providerAt("mine", `${provider.url}/mine/v1/`),
    "user/.codex/work.config.toml": 'model_provider = "mine"\nmodel = "own-model"\n',
    "project/.codex/config.toml": `openai_base_url = "${provider.url}/project"\n`,
  });
  const env = { ...KEY, MY_KEY: "mine", OPENAI_BASE_URL: `${provider.url}/environment` };
  const forms = [
    [],
    ["--profile", "work"],
    ["-c", `openai_base_url=${provider.url}/flag`],
    ["-pwork", `--config=model_providers.mine.base_url="${provider.url}/flag"`],
  ];
  const paths = new Set();
  for (const form of forms) {
    const args = [...codex.args, ...form];
    await runPlainly(desk, "codex", args, { ...env, NO_PROXY: "127.0.0.1" });
    assert.match((await desk.caveman(["codex", ...args], env)).stderr, /over 1 request/);
    const [plain, wrapped] = provider.requests.splice(0)
      .map((
        { path, query, headers, body },
      ) => [path, query, headers.get("authorization"), body.model]);
    assert.deepEqual(wrapped, plain);
    paths.add(`${plain.slice(0, 2)}`);
  }
  assert.equal(paths.size, forms.length);
});

Deno.test("a session resumes by the exit line's id with the same views, or plainly", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider(codex.shell("./serve"));
  desk.write(CONFIG, `${OFFLINE}openai_base_url = "${provider.url}"\n`);
  const { stderr } = await desk.caveman(["codex", ...codex.args], KEY);
  const resume = [
    ...codex.args.slice(0, -1),
    "resume",
    /codex resume ([\w-]+)/.exec(stderr)[1],
    "hi",
  ];
  await desk.caveman(["codex", ...resume], KEY);
  await runPlainly(desk, "codex", resume, { ...KEY, NO_PROXY: "127.0.0.1" });

  const [, first, resumed, plain] = provider.requests;
  assert.ok(handleIn(first.texts[0]));
  assert.deepEqual(resumed.results, first.results);
  assert.ok(plain.texts[0].includes(JSON.stringify(LOG)));
});

Deno.test("outside code mode a log is shortened, retrieved whole, and rules hold", async () => {
  using desk = deskWithLog(bin);
  const shell = (cmd) => ({ name: "exec_command", input: { cmd } });
  await using provider = scriptedProvider(
    shell("./serve"),
    ({ texts }) => codex.retrieve({ handle: handleIn(texts[0]) }),
    shell("touch denied"),
  );
  writeFiles(desk, {
    [CONFIG]: `${OFFLINE}openai_base_url = "${provider.url}"\nmodel = "gpt-5.5"\n`,
    "user/.codex/rules/mine.rules": 'prefix_rule(pattern=["touch"], decision="forbidden")\n',
  });
  await desk.caveman(["codex", ...codex.args], KEY);
  const [view, retrieved, denied] = provider.requests[3].texts;
  assert.ok(view.length < LOG.length / 10, view);
  assert.ok(retrieved.includes(LOG.trimEnd()));
  assert.match(denied, /forbid/);
  assert.equal(existsSync(join(desk.project, "denied")), false);
});

/** The prompts of the sessions that Codex's picker offers, from the call that fills it. */
async function pickerOf(child) {
  const input = child.stdin.getWriter();
  const send = (message) => input.write(Buffer.from(`${JSON.stringify(message)}\n`));
  await send({
    id: 1,
    method: "initialize",
    params: { clientInfo: { name: "test", version: "1" } },
  });
  await send({ method: "initialized" });
  await send({ id: 2, method: "thread/list", params: { sourceKinds: ["exec"] } });
  let prompts;
  for await (const line of createInterface({ input: Readable.from(child.stdout) })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    prompts = result.data.map(({ preview }) => preview).sort();
    await input.close();
  }
  await Promise.all([child.stderr.cancel(), child.status]);
  return prompts;
}

Deno.test("the history picker lists the same sessions with and without Caveman", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider();
  const providers = providerAt("mine", provider.url) + providerAt("other", provider.url);
  desk.write(CONFIG, `${OFFLINE}model_provider = "mine"\n${providers}`);
  const env = { MY_KEY: "mine", NO_PROXY: "127.0.0.1" };
  const exec = codex.args.slice(0, -1);
  await runPlainly(desk, "codex", [...exec, "plain"], env);
  await runPlainly(desk, "codex", [...exec, "-c", "model_provider=other", "hidden"], env);
  assert.match((await desk.caveman(["codex", ...exec, "wrapped"], env)).stderr, /over 1 request/);

  const plainly = desk.spawn(["app-server"], { env, command: [join(bin, "codex")] });
  assert.deepEqual(await pickerOf(plainly), ["plain", "wrapped"]);
  const wrapped = desk.spawn(["codex", "app-server"], { env });
  assert.deepEqual(await pickerOf(wrapped), ["plain", "wrapped"]);
});

Deno.test("a session resumed without the MCP server loses nothing, until that is back", async () => {
  using desk = deskWithLog(bin);
  const turn = [codex.shell("./serve"), "done"];
  await using provider = scriptedProvider("done", ...turn, ...turn);
  desk.write(CONFIG, `${OFFLINE}openai_base_url = "${provider.url}"\n`);
  await desk.caveman(["codex", ...codex.args], KEY);
  // Only the server reads this file's variables, and it stops at a bad value.
  for (const dotenv of ["CAVEMAN_TOON=broken", ""]) {
    desk.write("user/.codex/.env", dotenv);
    await desk.caveman(["codex", ...codex.args.slice(0, -1), "resume", "--last", "hi"], KEY);
  }
  assert.deepEqual(provider.requests.at(-1).texts.map((text) => !!handleIn(text)), [false, true]);
});
