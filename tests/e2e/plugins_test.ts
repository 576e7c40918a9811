import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { CLI_ARGS, noisyLog } from "../support/cli.ts";
import openclaw from "./agents/openclaw.ts";
import opencode from "./agents/opencode.ts";
import pi from "./agents/pi.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG, runPlainly, writeFiles } from "./support/row.ts";
import { scriptedProvider } from "./support/scripted_provider.ts";

const ROWS = { opencode, pi, openclaw };
const KEY = "dummy-key-of-the-user";
const TOOL = "caveman_retrieve";
const OPENCODE_CONFIG = "user/.config/opencode/opencode.json";
const OPENCLAW_CONFIG = "user/.openclaw/openclaw.json";
const PI_MODELS = "user/.pi/agent/models.json";

/** The row's user, after `change` has edited their files. The model first runs `./serve`. */
async function user(name, change = (_files, _url, _desk) => {}, ...script) {
  const row = ROWS[name];
  const desk = deskWithLog(await installed(name));
  const provider = scriptedProvider(row.shell("./serve"), ...script);
  const { env, files } = row.user({ upstream: provider.url, key: KEY, desk });
  change(files, provider.url, desk);
  writeFiles(desk, files);
  return {
    desk,
    env,
    requests: provider.requests,
    /** Launches, and asserts that the model got a view of the log. */
    async launch(args = row.args, extra = {}) {
      const { code, stderr } = await desk.caveman([name, ...args], { ...env, ...extra });
      assert.equal(code, 0, stderr);
      const [view] = provider.requests[1].texts;
      assert.ok(handleIn(view) && view.length < LOG.length / 10, view);
      return stderr;
    },
    async [Symbol.asyncDispose]() {
      await provider[Symbol.asyncDispose]();
      desk[Symbol.dispose]();
    },
  };
}

const SPEAKING = {
  opencode: (files, baseURL, { npm }) => {
    const options = { baseURL, apiKey: KEY };
    Object.assign(files[OPENCODE_CONFIG].provider.mine, { npm, options });
  },
  pi: (files, baseUrl, { api }) => Object.assign(files[PI_MODELS].providers.mine, { api, baseUrl }),
  openclaw: (files, baseUrl, { api }) =>
    Object.assign(files[OPENCLAW_CONFIG].models.providers.mine, { api, baseUrl }),
};

for (const name of Object.keys(ROWS)) {
  for (
    const format of [
      { api: "anthropic-messages", npm: "@ai-sdk/anthropic", path: /^\/own\/v1\/messages$/ },
      { api: "openai-responses", npm: "@ai-sdk/openai", path: /^\/own\/v1\/responses$/ },
      { api: "google-generative-ai", npm: "@ai-sdk/google", path: /^\/own\/v1\/models\/m1:/ },
    ]
  ) {
    Deno.test(`${name} reaches its own upstream over ${format.api}`, async () => {
      const base = format.api === "anthropic-messages" && name !== "opencode" ? "/own" : "/own/v1";
      await using own = await user(name, (files, url) => SPEAKING[name](files, url + base, format));
      await own.launch();
      assert.match(own.requests[1].path, format.path);
      assert.ok([...own.requests[1].headers.values()].some((value) => value.endsWith(KEY)));
    });
  }

  Deno.test(`${name} retrieves in pages that it does not cut, and hears of mistakes`, async () => {
    const log = noisyLog(800);
    const ask = (input) => ({ texts }) =>
      ROWS[name].retrieve({ handle: handleIn(texts[0]), ...input });
    await using own = await user(
      name,
      (files) => files["project/output"] = log,
      ask({ query: "", lines: "", page: 0 }),
      ask({ page: 2 }),
      ask({ handle: "--help" }),
    );
    await own.launch();
    const [, first, second, mistake] = own.requests.at(-1).texts;
    const pages = [first, second].map((page) => page.split(/\n\[caveman: page \d of 2/)[0]);
    assert.equal(pages.join("").trim(), log.trim());
    assert.match(mistake, /is not a handle/);
  });
}

for (const name of ["opencode", "openclaw"]) {
  Deno.test(`${name} launched inside itself uses only the inner gateway`, async () => {
    await using own = await user(name);
    const caveman = [Deno.execPath(), ...CLI_ARGS, name].map((word) => `'${word}'`).join(" ");
    const { PATH } = own.desk.env();
    // In the outer agent's place, a script passes its environment on.
    const outer = own.desk.write(`outer/${name}`, `#!/bin/sh\nPATH='${PATH}' ${caveman} "$@"\n`);
    Deno.chmodSync(outer, 0o755);
    const stderr = await own.launch(undefined, { PATH: dirname(outer) });
    assert.match(stderr, /1 result shortened.*\ncaveman: No model traffic/);
  });
}

Deno.test("OpenCode keeps the user's plugins, inline config and permission rules", async () => {
  await using own = await user("opencode", (files) => {
    files[OPENCODE_CONFIG].permission = { "*": "deny", bash: "allow" };
  });
  const plugin = own.desk.write(
    "own.js",
    `export default () => ({ "chat.headers": (_, { headers }) => { headers["x-own"] = "1" } })`,
  );
  await own.launch(opencode.args, {
    OPENCODE_CONFIG_CONTENT: `{ "plugin": ["${pathToFileURL(plugin)}"], } // mine`,
  });
  assert.deepEqual(own.requests[0].tools, ["bash", TOOL]);
  assert.equal(own.requests[0].headers.get("x-own"), "1");
});

Deno.test("an OpenCode user who denies the retrieve tool gets whole results", async () => {
  await using own = await user("opencode", (files) => {
    files[OPENCODE_CONFIG].permission = { "caveman_*": "deny" };
  });
  await own.desk.caveman(["opencode", ...opencode.args], own.env);
  assert.ok(!own.requests[1].tools.includes(TOOL));
  assert.equal(handleIn(own.requests[1].texts[0]), undefined);
});

Deno.test("Pi's own list of tools gains the retrieve tool and nothing else", async () => {
  await using own = await user("pi");
  await own.launch(["--tools", "bash", "--no-extensions", ...pi.args]);
  assert.deepEqual(own.requests[0].tools, ["bash", TOOL]);
});

Deno.test("Pi sends whole conversations where it would use Anthropic's threads", async () => {
  await using own = await user("pi", (files, url) => {
    SPEAKING.pi(files, `${url}/api.anthropic.com`, { api: "anthropic-messages" });
  });
  await own.launch();
  await own.desk.caveman(["wrap", "--off", "pi", ...pi.args], own.env);
  const threads = own.requests.map(({ body }) => body.thread?.type);
  assert.deepEqual(threads, [undefined, undefined, "create"]);
});

Deno.test("Pi with a ChatGPT login falls back from its WebSocket to the gateway", async () => {
  const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "dummy-account" } };
  const access = `e30.${btoa(JSON.stringify(claims))}.dummy`;
  const login = { type: "oauth", access, refresh: "dummy", expires: Date.now() + 86_400_000 };
  let upstream, upgrades = 0;
  await using door = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    if (request.headers.has("upgrade")) upgrades++;
    return fetch(upstream + new URL(request.url).pathname, request);
  });
  await using own = await user("pi", (files, url) => {
    upstream = url;
    const baseUrl = `http://127.0.0.1:${door.addr.port}/backend-api`;
    files[PI_MODELS] = { providers: { "openai-codex": { baseUrl } } };
    files["user/.pi/agent/auth.json"] = { "openai-codex": login };
    files["user/.pi/agent/settings.json"] = {};
  });
  await own.launch(["--model", "openai-codex/gpt", ...pi.args]);
  const { path, headers } = own.requests[1];
  assert.equal(path, "/backend-api/codex/responses");
  assert.equal(headers.get("authorization"), `Bearer ${access}`);
  assert.equal(headers.get("chatgpt-account-id"), "dummy-account");
  assert.equal(upgrades, 0);
});

Deno.test("a built-in provider's key is sent on to that provider's own host", async () => {
  await using own = await user("pi", (files) => {
    files["user/.pi/agent/settings.json"] = { retry: { enabled: false } };
  });
  const args = ["pi", "--model", "groq/llama", ...pi.args];
  // The desk's proxy is a dead end, so the gateway names the host that it tried.
  const { stderr } = await own.desk.caveman(args, { ...own.env, GROQ_API_KEY: KEY });
  assert.match(stderr, /Caveman: cannot reach api\.groq\.com/);
});

Deno.test("OpenClaw keeps a profile's allow lists, and its next plain launch is as it was", async () => {
  await using own = await user("openclaw", (files) => {
    files["user/.openclaw-work/base.json"] = files[OPENCLAW_CONFIG];
    delete files[OPENCLAW_CONFIG];
    files["user/.openclaw-work/tools.json5"] = "{ allow: ['exec'], } // only the shell";
    files["user/.openclaw-work/openclaw.json"] =
      "{ $include: 'base.json', tools: { $include: 'tools.json5' }, plugins: { allow: ['openai'] } }";
  });
  const args = ["--profile", "work", "agent", "--local", "-m", "hi", "--session-id"];
  await own.launch([...args, "first"]);
  await runPlainly(own.desk, "openclaw", [...args, "second"], { NO_PROXY: "127.0.0.1" });

  const [wrapped, , plain] = own.requests;
  assert.deepEqual(wrapped.tools.toSorted(), [...plain.tools, TOOL].toSorted());
  assert.ok(plain.tools.includes("exec") && !plain.tools.includes("write"));
  const config = Deno.readTextFileSync(join(own.desk.dir, "user/.openclaw-work/openclaw.json"));
  assert.doesNotMatch(config, /caveman/);
});
