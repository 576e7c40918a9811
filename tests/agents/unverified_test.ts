// Stand-ins show only what Aider and Hermes are given. They verify nothing about the agents.
import assert from "node:assert/strict";
import { Desk } from "../support/desk.ts";

const OWN = "http://127.0.0.1:9";
const VIA = "GW/via/http/127.0.0.1:9";
const SCRIPTS = {
  aider: `printf '%s\\n' "$@" "saved=$SAVED_KEY"`,
  hermes: `cd "\${HERMES_MANAGED_DIR:-none}" 2>/dev/null && cat config.yaml && echo && cat .env`,
};

async function given(agent, files, args = [], env = {}) {
  using desk = new Desk();
  Deno.chmodSync(desk.write(`bin/${agent}`, `#!/bin/sh\n${SCRIPTS[agent]}\n`), 0o755);
  for (const [name, text] of Object.entries(files)) desk.write(name, text);
  const { stdout, stderr } = await desk.caveman([agent, ...args], env);
  const lines = stdout.replace(/http:\/\/127\.0\.0\.1:\d+\/s\/[\w-]+/g, "GW").split("\n");
  return { lines, stderr };
}

Deno.test("Aider gets flags that present the upstreams in its own files", async () => {
  const { lines } = await given(
    "aider",
    {
      "user/.aider.conf.yml": `openai-api-base: ${OWN}/home\nset-env:\r\n  - SAVED_KEY=secret\r\n`,
      "project/.aider.conf.yml": `openai-api-base: ${OWN}/project\n`,
      "project/.env": `ANTHROPIC_API_BASE=${OWN}/dotenv\n`,
    },
    ["--model", "m", "--", "file"],
    { ANTHROPIC_API_BASE: `${OWN}/shell` },
  );
  assert.deepEqual(lines.filter((line) => /OPENAI|ANTHROPIC|secret|^(?!--set-env)./.test(line)), [
    "--model",
    "m",
    `--set-env=OPENAI_API_BASE=${VIA}/project`,
    `--set-env=ANTHROPIC_API_BASE=${VIA}/dotenv`,
    `--openai-api-base=${VIA}/project`,
    "--",
    "file",
    "saved=secret",
  ]);
});

Deno.test("Aider's own flag chooses the upstream, and ours comes after it", async () => {
  const { lines } = await given("aider", {}, ["--openai-api-base", `${OWN}/flag`], {
    AIDER_OPENAI_API_BASE: `${OWN}/variable`,
  });
  assert.equal(
    lines.findLast((line) => line.includes("api-base")),
    `--openai-api-base=${VIA}/flag`,
  );
});

Deno.test("Hermes gets an overlay that keeps its provider, key and upstream", async () => {
  const custom = await given("hermes", {
    "user/.hermes/config.yaml": `model:\n  provider: custom\n  base_url: ${OWN}/v1\n  api_key: k\n`,
  });
  const { model, mcp_servers } = JSON.parse(custom.lines[0]);
  assert.deepEqual(model, { base_url: `${VIA}/v1` });
  assert.ok(mcp_servers.caveman.args.includes("mcp"));

  const openrouter = await given("hermes", {
    "user/.hermes/config.yaml": "model: { provider: openrouter }",
    "user/.hermes/.env": `OPENROUTER_API_KEY=k\nOPENROUTER_BASE_URL=${OWN}/or\n`,
  });
  assert.ok(openrouter.lines.includes(`OPENROUTER_BASE_URL='${VIA}/or'`));

  const anthropic = await given("hermes", {
    "user/.hermes/config.yaml": "model: { provider: anthropic }",
  });
  assert.equal(JSON.parse(anthropic.lines[0]).model.base_url, "GW/anthropic");
});

Deno.test("Hermes runs plainly where an overlay would cost it a login or a policy", async () => {
  const cases = [
    ["model: { provider: openrouter }", {}, /OPENROUTER_API_KEY/],
    ["model: { provider: anthropic }", { HERMES_MANAGED_DIR: "absent" }, /managed folder/],
    ["model: m1", {}, /model\.provider/],
    ["model: [", {}, /YAML/],
  ];
  for (const [config, env, why] of cases) {
    const { lines, stderr } = await given(
      "hermes",
      { "user/.hermes/config.yaml": config },
      [],
      env,
    );
    assert.deepEqual(lines, [""]);
    assert.match(stderr, why);
  }
});

Deno.test("Aider runs plainly where routing would put a key in its arguments", async () => {
  const cases = [
    { "user/.aider.conf.yml": "set-env: [SAVED_KEY=secret]\n", "project/.env": "SAVED_KEY=old\n" },
    { "project/.env": `OPENAI_API_BASE=${OWN}/v1?key=secret\n` },
  ];
  for (const files of cases) {
    const { lines, stderr } = await given("aider", files, ["file"]);
    assert.deepEqual(lines, ["file", "saved=", ""]);
    assert.match(stderr, /^caveman: Aider runs without Caveman: (?!.*secret)/);
  }
});
