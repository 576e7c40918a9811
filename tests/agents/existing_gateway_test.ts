// Stand-ins show what each agent is given. tests/e2e/team_client_test.ts runs real ones.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { presentAt } from "../../agents/launch/existing_gateway.ts";
import { assertOneLine, CLI_ARGS } from "../support/cli.ts";
import { Desk } from "../support/desk.ts";
import { quietPort } from "../support/ports.ts";
import { profileWith } from "../support/profiles.ts";
import { KEY, memberDesk, mockTeam, TOTALS } from "../support/team_client.ts";

const OWN = "https://own.test/base";
const VIA = "/via/https/own.test/base";
const RELAY = /http:\/\/127\.0\.0\.1:\d+\/s\/[\w-]+/g;
/** Prints its arguments, then on later lines its variables and the launch's files. */
const SHOW = `echo "$@"; env; cd "$CAVEMAN_HOME/launches" && cat */*.json */*.yaml */launch.js; :`;

function install(desk, name, script = SHOW) {
  Deno.chmodSync(desk.write(`bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
}

function labelsIn(text) {
  return JSON.parse(Buffer.from(/\/o\/([\w-]+)/.exec(text)[1], "base64url").toString());
}

const HERMES = `model: { provider: custom, base_url: "${OWN}", api_key: k }`;
const LAUNCHES = {
  claude: { env: { ANTHROPIC_BASE_URL: OWN }, gets: `"ANTHROPIC_BASE_URL":"RELAY${VIA}"` },
  codex: { args: ["-c", `openai_base_url=${OWN}`], gets: `openai_base_url="RELAY${VIA}"` },
  gemini: { env: { CODE_ASSIST_ENDPOINT: OWN }, gets: `CODE_ASSIST_ENDPOINT=RELAY${VIA}\n` },
  aider: { env: { OPENAI_API_BASE: OWN }, gets: `--openai-api-base=RELAY${VIA}` },
  hermes: { gets: `"base_url":"RELAY${VIA}"` },
  opencode: { gets: `"gateway":"RELAY"` },
  pi: { gets: `"gateway":"RELAY"` },
  openclaw: { args: ["chat"], gets: `"gateway":"RELAY"` },
};

for (const [name, { args = [], env, gets }] of Object.entries(LAUNCHES)) {
  Deno.test(`${name} is sent to the team's gateway, and is never given the key`, async () => {
    await using team = mockTeam();
    using desk = await memberDesk(team);
    desk.write("user/.hermes/config.yaml", HERMES);
    install(desk, name);
    const { stdout, stderr } = await desk.caveman([name, ...args], env);
    const given = stdout.replace(RELAY, "RELAY");
    assert.ok(given.includes(gets), given);
    assert.ok(!stdout.includes(KEY));
    assert.match(stderr, /caveman: Saved about 12,345 tokens/);
  });
}

Deno.test("a profile's templates, and a user's own address for the team, give no key", async () => {
  await using team = mockTeam();
  using desk = await memberDesk(team);
  const env = { A_BASE_URL: "{{cave_proxy_url}}/v1", A_API_KEY: "{{cave_api_key}}" };
  const profile = profileWith({ executable: "mine", injection: { method: "env", env } });
  desk.write(`home/agents/${profile.name}.json`, JSON.stringify(profile));
  const own = { ANTHROPIC_BASE_URL: `${team.url}/k/${KEY}/anthropic` };
  desk.write("user/.claude/settings.json", JSON.stringify({ env: own }));
  for (const [name, gets] of [["mine", /^A_API_KEY=./m], ["claude", /"RELAY\/anthropic"/]]) {
    install(desk, name);
    const { stdout } = await desk.caveman([name]);
    assert.match(stdout.replace(RELAY, "RELAY"), gets);
    assert.ok(!stdout.includes(KEY));
  }
});

Deno.test("a nested launch sees through, and each names its own launch and mode", async () => {
  await using team = mockTeam();
  using desk = await memberDesk(team);
  const inner = [Deno.execPath(), ...CLI_ARGS, "run", "--off", "--", "sh", "-c"];
  const call = (...names) =>
    names.map((name) => `${Deno.execPath()} eval 'await fetch(Deno.args[0])' "$${name}"`).join(";");
  const script = `${call("OPENAI_BASE_URL")}; "$@"`;
  await desk.caveman(
    [
      "run",
      "--",
      "sh",
      "-c",
      script,
      "sh",
      ...inner,
      call("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"),
    ],
    { OPENAI_BASE_URL: OWN },
  );
  const paths = team.received.map(({ path }) => path).filter((path) => path.startsWith("/o/"));
  assert.deepEqual(paths.map((path) => path.replace(/^\/o\/[\w-]+/, "")), [VIA, VIA, "/anthropic"]);
  const [outer, nested] = paths.map(labelsIn);
  assert.deepEqual([outer.mode, nested.mode, nested.project], [undefined, "record", desk.project]);
  const asked = team.received.slice(-2).map(({ path }) => path.split("?launch=")[1]);
  assert.deepEqual(asked, [nested.launch, outer.launch]);
});

Deno.test("the address in an agent's arguments reaches providers, and no originals", async () => {
  await using team = mockTeam();
  using desk = await memberDesk(team);
  install(desk, "aider", `echo "$ANTHROPIC_BASE_URL"; cat`);
  const launcher = desk.spawn(["aider"]);
  const { value } = await launcher.stdout.getReader().read();
  const url = new TextDecoder().decode(value).trim();
  const own = { "x-api-key": "mine", "x-caveman-key": "stand-in", "x-caveman-project": "p" };
  const sent = { method: "POST", body: "{ }", headers: own };
  assert.equal(await (await fetch(`${url}/v1/messages?beta=true`, sent)).text(), "relayed");
  const { path, text, headers } = team.received.at(-1);
  assert.match(path, /^\/o\/[\w-]+\/anthropic\/v1\/messages\?beta=true$/);
  assert.deepEqual([text, headers.get("x-api-key"), labelsIn(path).agent], [
    "{ }",
    "mine",
    "aider",
  ]);
  assert.equal(headers.get("x-caveman-project"), "p");
  assert.match(
    await (await fetch(`${url}/../caveman/v1/me`)).text(),
    /only requests for a provider/,
  );
  await launcher.stdin.close();
  await launcher.status;
});

Deno.test("a launch stops at a refused key, and says what a team's gateway cannot do", async () => {
  await using team = mockTeam();
  using desk = await memberDesk(team);
  install(desk, "claude", `echo "$@"`);
  const cases = [
    [{ CLAUDE_CODE_USE_BEDROCK: "1", AWS_REGION: "eu-west-1" }, /without Caveman: .*signs AWS/],
    [{ ANTHROPIC_BASE_URL: `${OWN}?token=secret` }, /without Caveman: .*query/],
    [{ CAVEMAN_EXCLUDE: "WebFetch" }, /too old to follow your think/],
    [{ CAVEMAN_EXCLUDE: "x".repeat(6000) }, /CAVEMAN_EXCLUDE: think\.exclude is past the 5 KiB/],
    [{ CAVE_GATEWAY_URL: "https://team.test" }, /Run caveman login https:\/\/team\.test/],
  ];
  for (const [env, says] of cases) assert.match((await desk.caveman(["claude"], env)).stderr, says);
  desk.write(`home/logins/${encodeURIComponent(team.url)}`, "cave_revoked");
  assertOneLine(await desk.caveman(["claude"]), 1, /key is unknown/);
});

Deno.test("a short launch is not said to have had no traffic while a replica is behind", async () => {
  const answers = [{ ...TOTALS, requests: 0 }, TOTALS];
  await using team = mockTeam({ totals: { toJSON: () => answers.shift() } });
  using desk = await memberDesk(team);
  assert.match((await desk.caveman(["run", "--", "true"])).stderr, /Saved about 12,345 tokens/);
});

Deno.test("an upstream on this machine is not presented to another, nor a gateway to itself", () => {
  const present = (upstream) => presentAt("https://team.test", "https://team.test/k/a", upstream);
  assert.equal(present("http://localhost:11434/v1"), "http://localhost:11434/v1");
  assert.equal(present("https://team.test/k/b/openai/v1"), "https://team.test/k/a/openai/v1");
  assert.equal(present("https://team.testing"), "https://team.test/k/a/via/https/team.testing");
});

Deno.test("with no login, only this home's standing gateway is used, and only with its settings", async () => {
  using desk = new Desk();
  using stranger = new Desk();
  const gateway = desk.spawn(["start", "--port", `${quietPort()}`]);
  const url = new TextDecoder().decode((await gateway.stdout.getReader().read()).value).trim();
  const run = (at, ...flags) =>
    at.caveman(["run", ...flags, "--", "printenv", "ANTHROPIC_BASE_URL"], {
      CAVE_GATEWAY_URL: url,
    });
  try {
    assert.equal((await run(desk)).stdout, `${url}/anthropic\n`);
    assert.match((await run(desk, "--off")).stdout, /\/s\/[\w-]+\/anthropic\n$/);
    desk.write("project/.caveman.json", '{"think":{"exclude":["WebFetch"]}}');
    assert.match((await run(desk)).stdout, /\/s\/[\w-]+\/anthropic\n$/);
    Deno.removeSync(`${desk.project}/.caveman.json`);
    assertOneLine(await run(stranger), 1, /not this home's gateway/);
  } finally {
    gateway.kill();
    await Promise.all([gateway.status, gateway.stdin.close()]);
  }
  assertOneLine(await run(desk), 1, /No gateway is running/);
});
