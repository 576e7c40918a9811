import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { encode as encodePng } from "imagescript/png/src/png.mjs";
import profile from "../../agents/profiles/claude.json" with { type: "json" };
import { CLI_ARGS } from "../support/cli.ts";
import { Desk } from "../support/desk.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG, runPlainly } from "./support/row.ts";
import { bash, scriptedProvider } from "./support/scripted_provider.ts";

const bin = await installed("claude");
const PRINT = ["-p", "hi", "--allowedTools=Bash", "--output-format=json"];
const RETRIEVE = "mcp__caveman__caveman_retrieve";

Deno.test("Claude Code gets a tenth of a log, retrieves exact lines, and resumes", async () => {
  using desk = deskWithLog(bin);
  await using provider = scriptedProvider(bash("./serve"), ({ results }) => ({
    name: RETRIEVE,
    input: { handle: handleIn(results[0]), lines: "100-102" },
  }));
  const env = { ANTHROPIC_BASE_URL: provider.url };
  const first = await desk.caveman(["claude", ...PRINT], env);
  assert.equal(first.code, 0, first.stderr);

  const [view, retrieved] = provider.requests[2].results;
  assert.ok(LOG.length >= 25_000);
  assert.ok(countTokens(view) <= countTokens(LOG) / 10, view);
  assert.match(view, /ERROR checksum mismatch in shard 7/);
  const lines = LOG.split("\n");
  assert.deepEqual(
    lines.filter((line) => line && retrieved[0].text.includes(line)),
    lines.slice(99, 102),
  );

  const ours = provider.requests[0].body.tools.filter(({ name }) => name.includes("caveman"));
  assert.deepEqual(ours.map(({ name, defer_loading }) => [name, !!defer_loading]), [[
    RETRIEVE,
    false,
  ]]);
  assert.ok(countTokens(JSON.stringify(ours[0])) < 150);
  const { session_id, modelUsage } = JSON.parse(first.stdout);
  assert.equal(Object.values(modelUsage)[0].contextWindow, 1_000_000);
  assert.match(first.stderr, /^caveman: Saved about [\d,]+ tokens \(an estimate\) over 3 req.*\n$/);
  assert.ok(first.stderr.includes(`caveman claude --resume ${session_id}`));

  const second = await desk.caveman(["claude", "--resume", session_id, ...PRINT], env);
  assert.equal(second.code, 0, second.stderr);
  assert.equal(JSON.stringify(provider.requests[3].results), JSON.stringify([view, retrieved]));
});

Deno.test("the user's upstream, login, settings, servers, rules and files are kept", async () => {
  using desk = new Desk(bin);
  await using provider = scriptedProvider(bash("echo $MINE"), bash("touch denied"));
  const claudeAiOauth = { accessToken: "login", expiresAt: 4e12, scopes: ["user:inference"] };
  const mine = { command: Deno.execPath(), args: [...CLI_ARGS, "mcp"], alwaysLoad: true };
  const files = Object.entries({
    "user/.claude/settings.json": { env: { ANTHROPIC_BASE_URL: `${provider.url}/user` } },
    "user/.claude/.credentials.json": { claudeAiOauth },
    "project/mine.json": { env: { MINE: "kept" }, permissions: { deny: ["Bash(touch *)"] } },
    "project/servers.json": { mcpServers: { mine } },
  }).map(([name, json]) => [desk.write(name, JSON.stringify(json)), JSON.stringify(json)]);

  await desk.caveman(["claude", ...PRINT, "--settings", "mine.json", "--mcp-config=servers.json"], {
    ANTHROPIC_BASE_URL: `${provider.url}/environment`,
    ANTHROPIC_API_KEY: "",
  });
  const { path, headers, body, results } = provider.requests[2];
  assert.equal(path, "/user/v1/messages");
  assert.equal(headers.get("authorization"), "Bearer login");
  assert.equal(results[0], "kept");
  assert.match(results[1], /denied/i);
  assert.throws(() => Deno.statSync(join(desk.project, "denied")));
  const tools = body.tools.map(({ name }) => name);
  assert.ok(tools.includes("mcp__mine__caveman_stats") && tools.includes(RETRIEVE));
  for (const [file, text] of files) assert.equal(Deno.readTextFileSync(file), text);
});

Deno.test("requests go where Claude Code alone would send them", async () => {
  using desk = new Desk(bin);
  await using provider = scriptedProvider();
  const env = { ANTHROPIC_BASE_URL: `${provider.url}/environment`, NO_PROXY: "127.0.0.1" };
  const files = [
    "user/.claude.json",
    "user/.claude/.config.json",
    "user/.claude/settings.json",
    "project/.claude/settings.json",
    "project/.claude/settings.local.json",
  ];
  for (const file of files) {
    const text = JSON.stringify({ env: { ANTHROPIC_BASE_URL: `${provider.url}/${file}` } });
    // One is saved as Windows PowerShell would.
    desk.write(file, file === files[2] ? Buffer.from(`\ufeff${text}`, "utf16le") : text);
    await runPlainly(desk, "claude", PRINT, env);
    assert.match((await desk.caveman(["claude", ...PRINT], env)).stderr, /over 1 request/);
    const [plain, wrapped] = provider.requests.splice(0).map(({ path }) => path);
    assert.equal(wrapped, plain, file);
  }
});

Deno.test("a third party gets no Anthropic key when Claude Code skips the file that names it", async () => {
  using desk = new Desk(bin);
  await using provider = scriptedProvider();
  const env = { ANTHROPIC_BASE_URL: provider.url, ANTHROPIC_AUTH_TOKEN: "theirs" };
  const runWith = (settings) => {
    desk.write("user/.claude/settings.json", JSON.stringify({ env, ...settings }));
    return desk.caveman(["claude", ...PRINT], { ANTHROPIC_API_KEY: "sk-ant-api03-dummy" });
  };
  assert.match((await runWith({ cleanupPeriodDays: "many" })).stdout, /Caveman: .*claude doctor/);
  assert.equal(provider.requests.length, 0);
  await runWith({});
  assert.equal(provider.requests[0].headers.get("authorization"), "Bearer theirs");
});

Deno.test("nor does it get a login when the skipped file has a command for its key", async () => {
  using desk = new Desk(bin);
  await using provider = scriptedProvider();
  const env = { ANTHROPIC_BASE_URL: provider.url };
  const login = { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "sk-ant-oat01-dummy" };
  const runWith = (key, settings) => {
    const apiKeyHelper = `echo ${key}`;
    desk.write("user/.claude/settings.json", JSON.stringify({ env, apiKeyHelper, ...settings }));
    return desk.caveman(["claude", ...PRINT], login);
  };
  const { stdout } = await runWith("theirs", { cleanupPeriodDays: "many" });
  assert.match(stdout, /Caveman: .*claude doctor/);
  // The command may well print a key of Anthropic's, for a proxy.
  const keys = ["theirs", "sk-ant-api03-dummy"];
  for (const key of keys) await runWith(key);
  assert.deepEqual(provider.requests.map(({ headers }) => headers.get("x-api-key")), keys);
});

Deno.test("a repository's local settings keep their upstream in its folders and worktrees", async () => {
  using desk = new Desk(bin);
  await using provider = scriptedProvider();
  const script = `git init -q && git -c user.name=a -c user.email=a@example.com commit -qm a \
    --allow-empty && git worktree add -q ../tree && git init -q ../user && mkdir ../user/notes`;
  const options = { args: ["-c", script], cwd: desk.project, clearEnv: true, env: desk.env() };
  assert.ok((await new Deno.Command("/bin/sh", options).output()).success);
  for (const folder of ["project", "project/src", "user"]) {
    const env = { ANTHROPIC_BASE_URL: `${provider.url}/${folder}` };
    desk.write(`${folder}/.claude/settings.local.json`, JSON.stringify({ env }));
  }
  const env = { ANTHROPIC_BASE_URL: `${provider.url}/environment`, NO_PROXY: "127.0.0.1" };
  const upstreams = { "project/src": "project", "tree": "project", "user/notes": "environment" };
  for (const [folder, upstream] of Object.entries(upstreams)) {
    const cwd = join(desk.dir, folder);
    await runPlainly(desk, "claude", PRINT, env, cwd);
    assert.match((await desk.run(["claude", ...PRINT], { env, cwd })).stderr, /over 1 request/);
    const paths = provider.requests.splice(0).map(({ path }) => path);
    assert.deepEqual(paths, Array(2).fill(`/${upstream}/v1/messages`), folder);
  }
});

Deno.test("a model that is asked for its 1M window keeps it, and the header that goes with it", async () => {
  using desk = new Desk(bin);
  await using provider = scriptedProvider();
  for (const model of ["sonnet", "claude-sonnet-4-6[1m]"]) {
    const args = ["claude", ...PRINT, "--model", model];
    const { stdout } = await desk.caveman(args, { ANTHROPIC_BASE_URL: provider.url });
    assert.equal(Object.values(JSON.parse(stdout).modelUsage)[0].contextWindow, 1_000_000, model);
  }
  assert.match(provider.requests[1].headers.get("anthropic-beta"), /context-1m/);
});

Deno.test("a user's image arrives within 2,000 pixels, so pages beside it break no limit", async () => {
  using desk = new Desk(bin);
  const [width, height] = [3000, 2400];
  const png = encodePng(new Uint8Array(width * height), { width, height, channels: 1, level: 6 });
  const file_path = desk.write("project/screenshot.png", png);
  await using provider = scriptedProvider({ name: "Read", input: { file_path } });
  await desk.caveman(["wrap", "--pixel", "claude", ...PRINT], { ANTHROPIC_BASE_URL: provider.url });
  const { source } = provider.requests[1].results[0].find(({ type }) => type === "image");
  const sent = Buffer.from(source.data, "base64");
  assert.deepEqual([sent.readUInt32BE(16), sent.readUInt32BE(20)], [2000, 1600]);
});

Deno.test("a nested launch goes to the user's upstream, not through the outer gateway", async () => {
  using desk = new Desk(bin);
  const inner = [Deno.execPath(), ...CLI_ARGS, "claude", "-p", "hi"].map((word) => `'${word}'`);
  await using provider = scriptedProvider(bash(`${inner.join(" ")} </dev/null`));
  const { stderr } = await desk.caveman(["claude", ...PRINT], { ANTHROPIC_BASE_URL: provider.url });
  assert.match(provider.requests[2].results[0], /over 1 request/);
  assert.match(stderr, /over 2 requests/);
});

Deno.test("the tested version is the profile's, and asking for it adds no line", async () => {
  using desk = new Desk(bin);
  const { stdout, stderr } = await desk.caveman(["claude", "--version"]);
  assert.deepEqual([stdout.split(" ")[0], stderr], [profile.tested_agent_version, ""]);
});
