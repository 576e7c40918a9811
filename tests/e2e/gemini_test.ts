import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { proxyTo, secureProvider } from "../support/tls.ts";
import gemini, { OFFLINE } from "./agents/gemini.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG, runPlainly, writeFiles } from "./support/row.ts";
import { scriptedProvider } from "./support/scripted_provider.ts";

const bin = await installed("gemini");
const SETTINGS = "user/.gemini/settings.json";
const TRUST = { GEMINI_CLI_TRUST_WORKSPACE: "true" };
const YOLO = ["gemini", "--yolo", ...gemini.args];
const ACCOUNT = { currentTier: { id: "standard-tier" }, cloudaicompanionProject: "project" };

const LOGINS = {
  "an API key that no setting names": (url) => ({
    env: { GEMINI_API_KEY: "own", GOOGLE_GEMINI_BASE_URL: url },
    path: /^\/own\/v1beta\/models\//,
    header: ["x-goog-api-key", "own"],
  }),
  "a Vertex key": (url) => ({
    env: { GOOGLE_GENAI_USE_VERTEXAI: "true", GOOGLE_API_KEY: "own", GOOGLE_VERTEX_BASE_URL: url },
    path: /^\/own\/v1beta1\/publishers\/google\/models\//,
    header: ["x-goog-api-key", "own"],
  }),
  "a Google account": (url) => ({
    env: {
      GOOGLE_GENAI_USE_GCA: "true",
      GOOGLE_CLOUD_ACCESS_TOKEN: "own",
      CODE_ASSIST_ENDPOINT: url,
    },
    path: /^\/own\/v1internal:streamGenerateContent$/,
    header: ["authorization", "Bearer own"],
  }),
};

for (const [name, login] of Object.entries(LOGINS)) {
  Deno.test(`with ${name}, Gemini CLI keeps its upstream and gets a short view`, async () => {
    using desk = deskWithLog(bin);
    await using provider = scriptedProvider(gemini.shell("./serve"));
    provider.answers.set("/own/v1internal:loadCodeAssist", ACCOUNT);
    writeFiles(desk, { [SETTINGS]: OFFLINE });
    const { env, path, header } = login(`${provider.url}/own`);
    const { code, stderr } = await desk.caveman(YOLO, { ...TRUST, ...env });
    assert.equal(code, 0, stderr);
    const seen = provider.requests[1];
    assert.match(seen.path, path);
    assert.equal(seen.headers.get(header[0]), header[1]);
    assert.ok(handleIn(seen.texts[0]) && seen.texts[0].length < LOG.length / 10, seen.texts[0]);
  });
}

Deno.test("the user's policies, memory, extensions and history count, and are kept", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider(gemini.shell("touch denied"), gemini.shell("./serve"));
  const security = { auth: { selectedType: "gemini-api-key" } };
  writeFiles(desk, {
    [SETTINGS]: { ...OFFLINE, security, policyPaths: ["~/rules"] },
    "user/rules/mine.toml": '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\n' +
      'decision = "deny"\npriority = 10\n',
    "user/.gemini/GEMINI.md": "Remember the milk.",
    "user/.gemini/extensions/mine/gemini-extension.json": { name: "mine", version: "1.0.0" },
    "user/.gemini/extensions/mine/GEMINI.md": "Remember the eggs.",
  });
  const env = { ...TRUST, GEMINI_API_KEY: "own", GOOGLE_GEMINI_BASE_URL: provider.url };
  await desk.caveman(YOLO, env);
  await desk.caveman([...YOLO, "--resume", "latest"], env);
  const plainly = [...YOLO.slice(1), "--resume", "latest"];
  await runPlainly(desk, "gemini", plainly, { ...env, NO_PROXY: "127.0.0.1" });

  const [, , first, resumed, plain] = provider.requests;
  assert.match(first.texts[0], /denied by policy/);
  assert.equal(existsSync(join(desk.project, "denied")), false);
  for (const word of ["milk", "eggs"]) {
    assert.ok(JSON.stringify(first.body).includes(`the ${word}`));
  }
  assert.ok(handleIn(first.texts[1]));
  assert.deepEqual(resumed.results, first.results);
  assert.deepEqual(resumed.body.systemInstruction, first.body.systemInstruction);
  assert.ok(plain.texts[1].includes(LOG.trimEnd()) && !/caveman/.test(plain.tools));
});

Deno.test("a setting that Gemini CLI saves during a launch is there afterwards", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider(gemini.shell("gemini mcp add --scope user saved true"));
  writeFiles(desk, { [SETTINGS]: OFFLINE });
  await desk.caveman(YOLO, {
    ...TRUST,
    GEMINI_API_KEY: "own",
    GOOGLE_GEMINI_BASE_URL: provider.url,
  });
  const { mcpServers, ...rest } = JSON.parse(Deno.readTextFileSync(join(desk.dir, SETTINGS)));
  assert.deepEqual([Object.keys(mcpServers), rest], [["saved"], OFFLINE]);
});

Deno.test("a cached Google login is routed, and is still there afterwards", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider(gemini.shell("./serve"));
  provider.answers.set("/v1internal:loadCodeAssist", ACCOUNT);
  // Gemini CLI has its token checked first. The proxy hands that to a mock, under another name.
  await using accounts = secureProvider(() => Response.json({ scope: "", expires_in: 3600 }));
  using proxy = await proxyTo(accounts.port);
  const [[path, login]] = writeFiles(desk, {
    "user/.gemini/oauth_creds.json": { access_token: "cached", expiry_date: 4e12 },
    [SETTINGS]: { ...OFFLINE, security: { auth: { selectedType: "oauth-personal" } } },
  });
  const { code, stderr } = await desk.caveman(YOLO, {
    ...TRUST,
    CODE_ASSIST_ENDPOINT: provider.url,
    HTTPS_PROXY: proxy.url,
    NODE_TLS_REJECT_UNAUTHORIZED: "0",
    NO_BROWSER: "true",
  });
  assert.equal(code, 0, stderr);
  const { headers, texts } = provider.requests[1];
  assert.equal(headers.get("authorization"), "Bearer cached");
  assert.ok(handleIn(texts[0]), texts[0]);
  assert.equal(Deno.readTextFileSync(path), login);
});
