// What a user does first, touching everything that packaging can lose.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { SKILLS } from "../../../agents/skills/skills.ts";
import manifest from "../../../deno.json" with { type: "json" };
import { ASSETS } from "../../../gateway/evidence/dashboard/assets.ts";
import { noisyLog, ROOT } from "../../support/cli.ts";
import { until } from "../../support/desk.ts";
import { mockProvider } from "../../support/provider.ts";

const read = (...path) => Deno.readTextFileSync(join(...path));
const fixture = (name) => join(ROOT, "fixtures/outputs", name);

function installAgent(user, name, script) {
  Deno.chmodSync(user.write(`bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
}

async function tools(user) {
  assert.equal(await user.ok(["--version"]), `caveman ${manifest.version}\n`);
  const outline = await user.json(["tools", "compress", fixture("source.txt")]);
  assert.equal(outline.type, "source");
  assert.ok(outline.tokens.after < outline.tokens.before);
  await user.ok(["tools", "pixel", "--out", join(user.dir, "pages"), fixture("log.txt")]);
  assert.equal(read(user.dir, "pages/page-1.png").slice(1, 4), "PNG");
  // It loads every command.
  assert.match(await user.ok(["completions", "bash"]), /--older-than/);
}

async function dashboard(user) {
  await using child = user.spawn(["dashboard"]);
  const { value } = await child.stdout.getReader().read();
  const link = new TextDecoder().decode(value).trim();
  for (const [path, [, text]] of ASSETS) {
    assert.equal(await (await fetch(new URL(path, link))).text(), text);
  }
}

async function plugin(user) {
  installAgent(user, "pi", `[ "$1" = -e ] && cat "$2"`);
  assert.equal(await user.ok(["pi"]), read(ROOT, "agents/plugins/pi.js"));
}

/** The agent only waits, and the test does what it would do. */
async function launch(user) {
  await using provider = mockProvider();
  installAgent(user, "claude", "touch ../ready; exec cat");
  await using child = user.spawn(["claude"], { env: { ANTHROPIC_BASE_URL: provider.url } });
  const output = child.output();
  await Promise.race([until(() => existsSync(join(user.dir, "ready"))), output]);
  const setUp = (file) => JSON.parse(read(user.launches()[0], file));

  // Large enough to be shortened in a worker.
  const log = noisyLog(10_000);
  const call = { type: "tool_use", id: "t", name: "Bash", input: { command: "./serve" } };
  const response = await fetch(`${setUp("settings.json").env.ANTHROPIC_BASE_URL}/v1/messages`, {
    method: "POST",
    headers: { "content-type": "application/json", "x-api-key": "dummy" },
    body: JSON.stringify({
      model: "claude-test",
      tools: [{ name: "mcp__caveman__caveman_retrieve", input_schema: { type: "object" } }],
      messages: [
        { role: "user", content: "Why did it fail?" },
        { role: "assistant", content: [call] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: log }] },
      ],
    }),
  });
  assert.equal(response.status, 200, await response.text());
  const sent = provider.received[0].text;
  assert.ok(sent.length < log.length / 10 && sent.includes("checksum mismatch"));

  const { caveman } = setUp("mcp.json").mcpServers;
  const client = new Client({ name: "test", version: "1" });
  const env = user.env(caveman.env);
  await client.connect(new StdioClientTransport({ ...caveman, env, cwd: user.project }));
  const { content } = await client.callTool({
    name: "caveman_retrieve",
    arguments: { handle: /ccr_[0-9a-f]+/.exec(sent)[0], query: "/items/1234" },
  }).finally(() => client.close());
  assert.match(content[0].text, /served \/items\/1234 in/);

  for (const [name, text] of Object.entries(SKILLS)) {
    assert.equal(read(user.home, "kit/skills", name, "SKILL.md"), text);
  }
  const stdin = JSON.stringify({ session_id: "s", cwd: user.project, prompt: "/caveman ultra" });
  const command = [join(user.home, "kit/caveman")];
  assert.match(await user.ok(["hook", "prompt"], { stdin, command }), /additionalContext/);

  await child.stdin.close();
  const { code, stderr } = await output;
  assert.equal(code, 0);
  assert.match(new TextDecoder().decode(stderr), /1 request/);
}

/** Runs the tour in the user's project, where it must leave no file. */
export async function tour(t, user) {
  const before = readdirSync(user.project);
  await t.step("an outline, token counts and pixel pages", () => tools(user));
  await t.step("the dashboard's page", () => dashboard(user));
  await t.step("a launch, with its gateway, worker, MCP server and skills", () => launch(user));
  await t.step("a plugin", () => plugin(user));
  // Each gateway ends by itself.
  await until(() => user.launches().length === 0);
  assert.deepEqual(readdirSync(user.project), before);
}
