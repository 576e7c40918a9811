import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../agents/builders/claude.ts";
import { exemptLoopback, markLaunch, ownUpstreams } from "../../agents/launch/environment.ts";
import { carryBack, makeMirror } from "../../agents/launch/mirror.ts";
import { assertOneLine } from "../support/cli.ts";
import { Desk, until } from "../support/desk.ts";

/** A desk whose `claude` is a shell script, for what a launcher does with any program. */
function deskWith(script: string) {
  const desk = new Desk();
  Deno.chmodSync(desk.write("bin/claude", `#!/bin/sh\n${script}\n`), 0o755);
  return desk;
}

Deno.test("arguments, input and the exit code pass through, and silence is reported", async () => {
  using desk = deskWith(`shift 3; printf '%s\\n' "$@"; cat; exit 7`);
  const args = ["--off", "two words", "", "$HOME", "--", "--settings", "--help"];
  const { code, stdout, stderr } = await desk.run(["claude", ...args], { stdin: "typed" });
  assert.deepEqual([code, stdout], [7, [...args, "typed"].join("\n")]);
  assert.match(stderr, /^caveman: No model traffic came through\.[^\n]*\n$/);
});

for (const signal of ["TERM", "HUP", "INT"]) {
  Deno.test(`SIG${signal} reaches the agent`, async () => {
    using desk = deskWith(
      `trap 'exit 9' ${signal}; sleep 0.2; touch ready; while :; do sleep 0.1; done`,
    );
    const launcher = desk.spawn(["claude"]);
    await until(() => existsSync(join(desk.dir, "ready")));
    launcher.kill(`SIG${signal}`);
    await launcher.stdin.close();
    assert.equal((await launcher.output()).code, 9);
  });
}

Deno.test("pruning leaves a running launch its files, however old they are", async () => {
  using desk = deskWith("touch ready; cat; exit 7");
  const launcher = desk.spawn(["claude"]);
  await until(() => existsSync(join(desk.dir, "ready")));
  const paths = [desk.launches()[0], desk.write("home/launches/.DS_Store", "")];
  for (const path of paths) Deno.utimeSync(path, 0, 0);
  const { code } = await desk.caveman(["prune"]);
  const isKept = existsSync(paths[0]);
  await launcher.stdin.close();
  assert.deepEqual([code, isKept, (await launcher.output()).code], [0, true, 7]);
});

Deno.test("a file that the agent saved in a mirror is carried back, also if it is not text", () => {
  using desk = new Desk();
  const own = desk.write("own/state", Uint8Array.of(0xfe));
  Deno.utimeSync(own, 0, 0);
  const [of, at] = ["own", "mirror"].map((name) => join(desk.dir, name));
  const mirror = makeMirror({ of, at, variable: "V", opened: [], added: [], deletable: [] });
  Deno.renameSync(desk.write("draft", Uint8Array.of(0xff)), join(at, "state"));
  assert.ok(carryBack(mirror, assert.fail));
  assert.deepEqual([...Deno.readFileSync(own)], [0xff]);
});

Deno.test("a missing agent gets one line, and its gateway ends", async () => {
  using desk = new Desk();
  const run = await desk.caveman(["claude"], { PATH: desk.project });
  assertOneLine(run, 1, /claude is not on your PATH.*npm install/);
  await until(() => desk.launches().length === 0);
});

Deno.test("an unknown agent, unreadable --settings or a bad upstream gets one line", async () => {
  using desk = deskWith("echo started");
  assertOneLine(await desk.caveman(["clod"]), 2, /"clod" is not an agent/);
  assertOneLine(await desk.caveman(["claude", "--settings=no.json"]), 1, /no\.json/);
  assertOneLine(await desk.caveman(["claude"], { ANTHROPIC_BASE_URL: "host" }), 1, /https:/);
});

Deno.test("a Foundry set-up runs untouched, with one line saying so", async () => {
  using desk = deskWith(`echo "$@"`);
  desk.write("user/.claude/settings.json", '\uFEFF{"env":{"CLAUDE_CODE_USE_FOUNDRY":"1"}}');
  const { stdout, stderr } = await desk.caveman(["claude", "-p", "hi"]);
  assert.equal(stdout, "-p hi\n");
  assert.match(stderr, /^caveman: Claude Code runs without Caveman: .*FOUNDRY.*\n$/);
});

Deno.test("a project's settings choose the upstream only once the user trusts it", () => {
  using desk = new Desk();
  const url = "http://127.0.0.1:9";
  desk.write("project/.claude/settings.json", JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } }));
  const request = { args: [], env: {}, cwd: desk.project, userHome: desk.dir, terminal: true };
  assert.match(build(request).unrouted, /not trusted/);
  assert.deepEqual(build({ ...request, args: ["--setting-sources", "user"] }).upstreams, {});
  const projects = { [desk.project]: { hasTrustDialogAccepted: true } };
  desk.write(".claude.json", JSON.stringify({ projects }));
  assert.deepEqual(build(request).upstreams, { anthropic: url });
  assert.match(build({ ...request, args: ["--worktree"] }).unrouted, /worktree's may differ/);
});

Deno.test("the user's proxy exemptions are kept under both spellings", () => {
  const list = ".corp,127.0.0.1";
  assert.deepEqual(exemptLoopback({ NO_PROXY: ".corp" }), { NO_PROXY: list, no_proxy: list });
});

Deno.test("Bedrock goes to its region's host, unless the user's set-up may name another", () => {
  using desk = new Desk();
  const route = (env) =>
    build({
      args: [],
      env: { CLAUDE_CODE_USE_BEDROCK: "1", AWS_REGION: "eu-west-1", ...env },
      cwd: desk.project,
      userHome: desk.dir,
    });
  assert.deepEqual(route().upstreams, {
    bedrock: "https://bedrock-runtime.eu-west-1.amazonaws.com",
  });
  assert.match(route({ AWS_REGION: "" }).unrouted, /AWS_REGION/);
  assert.match(route({ AWS_ENDPOINT_URL: "http://127.0.0.1:9" }).unrouted, /unclear/);
  desk.write(".aws/config", "[default]\nendpoint_url = http://127.0.0.1:9\n");
  assert.match(route().unrouted, /unclear/);
  desk.write(".claude/settings.json", '{"awsCredentialExport":"print-keys"}');
  assert.match(route().unrouted, /awsCredentialExport/);
});

Deno.test("a nested launch sees through named and presented upstreams, at any depth", () => {
  const [first, second] = ["http://127.0.0.1:1/s/a", "http://127.0.0.1:2/s/b"];
  const env = markLaunch(second, {}, markLaunch(first, { bedrock: "https://own.test/b" }, {}));
  const given = {
    bedrock: `${first}/bedrock`,
    openai: `${second}/via/https/own.test:8443/v1`,
    anthropic: `${second}/anthropic`,
  };
  assert.deepEqual(ownUpstreams(given, env), {
    bedrock: "https://own.test/b",
    openai: "https://own.test:8443/v1",
  });
});
