import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import * as fc from "fast-check";
import jsonc from "jsonc-parser";
import { Installation } from "../../agents/native/installation.ts";
import { shellLine } from "../../agents/native/shell.ts";
import { assertOneLine } from "../support/cli.ts";
import { Desk, isListening } from "../support/desk.ts";
import { setUp, snapshot, standingPort } from "../support/native.ts";

const SETTINGS = "user/.claude/settings.json";
const CONFIG = "user/.codex/config.toml";
const MINE = { hooks: [{ type: "command", command: "mine" }] };
const USER = {
  "user/dotfiles/claude.json": `\ufeff{\r
\t// mine\r
\t"env": { "ANTHROPIC_BASE_URL": "https:\\/\\/llm.example.com/a" },\r
\t"statusLine": {"type":"command","command":"echo \\"it's \\u2192\\"","padding":1},\r
\t"permissions": { "allow": [ ] },\r
\t"hooks": {"SessionStart": [${JSON.stringify(MINE)}]} // last\r
}`,
  "user/.claude.json": '{"mcpServers":{"mine":{"command":"x"}},"n":1.0}',
  "user/.claude/skills/caveman-review/SKILL.md": "my own",
  [CONFIG]: `# mine\nmodel_provider = 'mine' # why\n\n[model_providers.mine]\n` +
    `base_url = 'https://llm.example.com/v1'\n\n[mcp_servers.mine]\ncommand = "x"\n\n` +
    `[hooks]\n\n[hooks.state."a:stop:0:0"]\ntrusted_hash = "h"`,
  "user/.codex/hooks.json": JSON.stringify({ hooks: { SessionStart: [MINE] } }, null, 4),
  "user/.codex/AGENTS.md": "# Mine\r\nNo line end",
};

function furnished() {
  const desk = new Desk();
  for (const [name, text] of Object.entries(USER)) desk.write(name, text);
  Deno.symlinkSync("../dotfiles/claude.json", join(desk.dir, SETTINGS));
  return desk;
}

const read = (desk, name) => Deno.readTextFileSync(join(desk.dir, name)).replace(/^\ufeff/, "");

for (const agent of ["claude", "codex"]) {
  Deno.test(`${agent}: setup is idempotent, and removal restores every byte`, async () => {
    for (const make of [furnished, () => new Desk()]) {
      using desk = make();
      await using _port = standingPort(desk);
      const before = snapshot(desk);
      assert.match((await setUp(desk, agent, ["--dry-run"])).stdout, /^\+.*hook session-start/m);
      assert.deepEqual(snapshot(desk), before);

      for (const flags of [[], ["--route"]]) {
        assert.match((await setUp(desk, agent, flags)).stdout, /^(Created|Changed) .*json$/m);
        const installed = snapshot(desk);
        assert.equal((await setUp(desk, agent, flags)).stdout, "");
        assert.deepEqual(snapshot(desk), installed);
      }
      await setUp(desk, agent, ["--remove"]);
      assert.deepEqual(snapshot(desk), before);
    }
  });
}

Deno.test("removal keeps edits made in between, and Codex's trust in a later hook", async () => {
  using desk = furnished();
  await using _port = standingPort(desk);
  await setUp(desk, "claude", ["--route"]);
  await setUp(desk, "codex");
  const settings = jsonc.parse(read(desk, SETTINGS));
  settings.permissions.allow.push("Read");
  settings.statusLine.command = "newer";
  desk.write(SETTINGS, JSON.stringify(settings));
  const hooks = JSON.parse(read(desk, "user/.codex/hooks.json"));
  hooks.hooks.SessionStart.push(MINE);
  const key = `${desk.write("user/.codex/hooks.json", JSON.stringify(hooks))}:session_start`;
  desk.write(CONFIG, `${read(desk, CONFIG)}\n[hooks.state."${key}:2:0"]\ntrusted_hash = "later"\n`);
  desk.write("user/.codex/AGENTS.md", `${read(desk, "user/.codex/AGENTS.md")}Later\r\n`);

  for (const agent of ["claude", "codex"]) await setUp(desk, agent, ["--remove"]);
  assert.deepEqual(JSON.parse(read(desk, SETTINGS)), {
    env: { ANTHROPIC_BASE_URL: "https://llm.example.com/a" },
    statusLine: { type: "command", command: "newer", padding: 1 },
    permissions: { allow: ["Read"] },
    hooks: { SessionStart: [MINE] },
  });
  assert.deepEqual(structuredClone(parse(read(desk, CONFIG)).hooks.state), {
    "a:stop:0:0": { trusted_hash: "h" },
    [`${key}:1:0`]: { trusted_hash: "later" },
  });
  assert.equal(read(desk, "user/.codex/AGENTS.md"), "# Mine\r\nNo line end\r\n\r\nLater\r\n");
});

Deno.test("any JSON layout comes back byte for byte", () => {
  using desk = new Desk();
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // a, b\n", "/* , */", "\n\n  ");
  const shapes = ["{_}", '{_"a"_:_{_}_}', '{_"a":{_"b":[_]_}_,_"z":1_}', '{"a":{"b":[_1_,_2_]_}_}'];
  const layouts = fc.tuple(fc.constantFrom(...shapes), fc.array(gap, { minLength: 9 }));
  fc.assert(
    fc.property(layouts, ([shape, [...gaps]]) => {
      const text = shape.replaceAll("_", () => gaps.pop());
      const path = desk.write("any.json", text);
      const installation = new Installation();
      installation.append(path, ["a", "b"], { ours: [1] });
      installation.set(path, ["a", "c", "d"], "//");
      const { b, c } = installation.config(path).get("a");
      assert.equal(JSON.stringify([b.at(-1), c]), '[{"ours":[1]},{"d":"//"}]');
      installation.undo(installation.entries);
      assert.equal(installation.files.read(path), text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("any TOML layout comes back byte for byte, comments included", () => {
  using desk = new Desk();
  const parts = fc.subarray([
    "# top\n",
    "openai_base_url = 'é😀' # mine\n\n",
    'p.q.name = """a\nb"""\n',
    '[mcp_servers.mine]\ncommand = "x"\n\n',
    "[hooks]\n\n",
    '[hooks.state."a:0"]\n  trusted_hash = "h"\n',
    '[[hooks.Stop]]\nmatcher="a"\n',
    '\n\n# about\n[projects."/a"]\nt = 1.0\n',
    "# end\n",
  ], { minLength: 1 });
  const added = [
    [["openai_base_url"], "ours"],
    [["p", "q", "base_url"], "ours"],
    [["mcp_servers", "caveman"], { args: ["a"], tools: { a: { b: 1 } } }],
    [["hooks", "state", "/a.json:0", "trusted_hash"], "ours"],
  ];
  fc.assert(
    fc.property(parts, fc.boolean(), (parts, windows) => {
      const text = windows ? parts.join("").trimEnd().replaceAll("\n", "\r\n") : parts.join("");
      const path = desk.write("any.toml", text);
      const installation = new Installation();
      for (const [place, value] of added) installation.set(path, place, value);
      for (const [place, value] of added) {
        assert.deepEqual(structuredClone(installation.config(path).get(...place)), value);
      }
      installation.undo(installation.entries);
      assert.equal(installation.files.read(path), text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a config that cannot be used is named, and no file changes", async () => {
  const faults = [
    ["claude", "user/.claude.json", '{\n"a": 1\n"b": 2}', /\.claude\.json:3: not valid JSON/],
    ["claude", SETTINGS, '{"hooks": {"PostToolUse": 1}}', /hooks\.PostToolUse is not a list/],
    ["claude", SETTINGS, new Uint8Array([255, 254, 123, 0]), /settings\.json as UTF-8/],
    ["codex", CONFIG, 'a = 1\na = "secret"\n', /config\.toml:2: not valid TOML(?!.*secret)/],
  ];
  for (const [agent, name, text, says] of faults) {
    using desk = new Desk();
    desk.write(name, text);
    const before = snapshot(desk);
    assertOneLine(await desk.caveman(["setup", "--agent-native", agent]), 1, says);
    assert.deepEqual(snapshot(desk), before);
  }
});

Deno.test("the statusline shows the user's own first, from a home with an awkward path", async () => {
  using desk = furnished();
  await setUp(desk, "claude", [], { CAVEMAN_HOME: join(desk.dir, "it's a $home") });
  const { command } = jsonc.parse(read(desk, SETTINGS)).statusLine;
  const options = { args: ["-c", `echo {} | ${command}`], clearEnv: true, env: desk.env() };
  const { stdout } = await new Deno.Command("/bin/sh", options).output();
  assert.equal(new TextDecoder().decode(stdout), "it's →\ncaveman: style off\n");
});

Deno.test("on Windows a hook is quoted for its agent's shell", () => {
  const line = (agent) => shellLine(agent, "C:\\A B\\caveman", ["hook", "prompt"], "windows");
  assert.equal(line("claude"), "'C:/A B/caveman' hook prompt");
  assert.equal(line("codex"), 'cmd /d /c call "C:\\A B\\caveman.cmd" hook prompt');
});

Deno.test("another home's gateway is neither used nor stopped", async () => {
  using desk = new Desk();
  using other = new Desk();
  await using gateway = standingPort(other);
  const env = { CAVEMAN_PORT: `${gateway.port}`, NO_PROXY: "127.0.0.1" };
  for (const each of [desk, other]) await setUp(each, "codex", ["--route"], env);
  const prompt = (each) =>
    each.run(["hook", "prompt", "--agent=codex", "--start-gateway"], { stdin: "{}" });
  assert.equal((await prompt(other)).stdout, "");

  const { decision, reason } = JSON.parse((await prompt(desk)).stdout);
  assert.equal(decision, "block");
  assert.match(reason, /is held by another program, or another home's gateway/);
  assertOneLine(await desk.caveman(["setup", "--agent-native=claude", "--route"], env), 1, /held/);
  assert.ok(await isListening(gateway.url));
});

Deno.test("a Team login whose credentials are in a keychain gets the hook, not a route", async () => {
  using desk = new Desk();
  await using gateway = standingPort(desk);
  desk.write("user/.claude.json", '{"oauthAccount":{"organizationType":"claude_team"}}');
  assert.match((await setUp(desk, "claude", ["--route"])).stderr, /^caveman: Not routed: .*\n$/);
  const { env, hooks } = JSON.parse(read(desk, SETTINGS));
  assert.deepEqual([env, hooks.PostToolUse.length], [undefined, 1]);
  await setUp(desk, "claude", ["--route"], { CAVEMAN_ROUTE_ORGANISATIONS: "true" });
  assert.match(JSON.parse(read(desk, SETTINGS)).env.ANTHROPIC_BASE_URL, /\/anthropic$/);

  const routed = { stdin: "{}", env: JSON.parse(read(desk, SETTINGS)).env };
  const { stdout } = await desk.run(["hook", "prompt", "--start-gateway"], routed);
  assert.match(stdout, /"decision":"block".*Team or Enterprise/);
  // A launch's port may start with the digits of the standing gateway's.
  const elsewhere = { stdin: "{}", env: { ANTHROPIC_BASE_URL: `${gateway.url}1/s/launch` } };
  assert.equal((await desk.run(["hook", "prompt", "--start-gateway"], elsewhere)).stdout, "");
});

Deno.test("a launch shows the user's statusline first, and with --off adds no hook", async () => {
  using desk = new Desk();
  const script = '#!/bin/sh\necho "$@" >&2\ncat "${1#--settings=}"\n';
  Deno.chmodSync(desk.write("bin/claude", script), 0o755);
  const statusLine = { type: "command", command: "my line", padding: 2 };
  desk.write("project/.claude/settings.json", JSON.stringify({ statusLine }));
  const on = JSON.parse((await desk.caveman(["claude"])).stdout).statusLine;
  assert.match(on.command, / hook statusline --then 'my line'$/);
  assert.equal(on.padding, 2);
  const { stdout, stderr } = await desk.caveman(["wrap", "--off", "claude"]);
  assert.deepEqual(Object.keys(JSON.parse(stdout)), ["permissions", "env"]);
  assert.doesNotMatch(stderr, /--plugin-dir/);
});

Deno.test("a dry run shows no secret, even from a line that gains a comma", async () => {
  for (const indent of [2, 0]) {
    using desk = new Desk();
    await using _gateway = standingPort(desk);
    const settings = { apiKeyHelper: "echo 'secret'", env: { ANTHROPIC_AUTH_TOKEN: "secret" } };
    desk.write("user/.claude/settings.json", JSON.stringify(settings, null, indent));
    const { stdout } = await setUp(desk, "claude", ["--route", "--dry-run"]);
    assert.match(stdout, /^\+.*"ANTHROPIC_AUTH_TOKEN": ?"…",\n\+ *"ANTHROPIC_BASE_URL": "http/m);
    assert.doesNotMatch(stdout, /secret/);
  }
});
