import assert from "node:assert/strict";
import { assertOneLine, CLI_ARGS } from "../support/cli.ts";
import { Desk, until } from "../support/desk.ts";
import { profileWith } from "../support/profiles.ts";

const BODY = '{"model":"m", "messages":[{"role":"user","content":"hi"}]}';
const post = (variable) => [
  Deno.execPath(),
  "eval",
  `await fetch(Deno.env.get("${variable}") + "/chat/completions",
    { method: "POST", headers: { authorization: "Bearer own" }, body: '${BODY}' })`,
];

function upstream() {
  const seen = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { url, headers } = request;
    seen.push([new URL(url).pathname, headers.get("authorization"), await request.text()]);
    return Response.json({});
  });
  const url = `http://127.0.0.1:${server.addr.port}/corp/v2`;
  return { url, seen, [Symbol.asyncDispose]: () => server.shutdown() };
}

const ARRIVED = [["/corp/v2/chat/completions", "Bearer own", BODY]];

Deno.test("caveman run keeps the program's own upstream and key", async () => {
  using desk = new Desk();
  await using own = upstream();
  const args = ["run", "--off", "--", ...post("OPENAI_BASE_URL")];
  const { stderr } = await desk.caveman(args, { OPENAI_BASE_URL: own.url });
  assert.deepEqual(own.seen, ARRIVED);
  assert.equal(stderr, "caveman: Recorded 1 request and changed nothing.\n");
});

Deno.test("a launch inside a launch goes straight to the user's upstream", async () => {
  using desk = new Desk();
  await using own = upstream();
  const inner = [Deno.execPath(), ...CLI_ARGS, "run", "--", ...post("OPENAI_BASE_URL")];
  const { stderr } = await desk.caveman(["run", "--", ...inner], { OPENAI_BASE_URL: own.url });
  assert.deepEqual(own.seen, ARRIVED);
  assert.match(stderr, /over 1 request.*\n.*No model traffic/);
});

Deno.test("no variable of ours displaces an upstream named by another, or in .env", async () => {
  using desk = new Desk();
  desk.write("project/.env", "export ANTHROPIC_BASE_URL='http://127.0.0.1:9'\r\n");
  const script =
    'echo "$OPENAI_BASE_URL|$ANTHROPIC_BASE_URL|$ANTHROPIC_API_BASE|$OPENAI_API_BASE"; exit 3';
  const { stdout, code } = await desk.caveman(["run", "sh", "-c", script], {
    OPENAI_API_BASE: "http://127.0.0.1:9/v1",
  });
  assert.match(stdout, /^\|\|\|http:.*\/via\/http\/127\.0\.0\.1:9\/v1\n$/);
  assert.equal(code, 3);
});

Deno.test("an upstream with a password runs plainly, and the password is not shown", async () => {
  using desk = new Desk();
  const OPENAI_BASE_URL = "http://me:secret@127.0.0.1:9";
  const run = await desk.caveman(["run", "printenv", "OPENAI_BASE_URL"], { OPENAI_BASE_URL });
  assert.equal(run.stdout, `${OPENAI_BASE_URL}\n`);
  assert.match(
    run.stderr,
    /without Caveman: OPENAI_BASE_URL is not a plain http or https address.\n$/,
  );
});

Deno.test("caveman run without a program, or with a missing one, gets one line", async () => {
  using desk = new Desk();
  assertOneLine(await desk.caveman(["run", "--"]), 2, /No program/);
  assertOneLine(await desk.caveman(["run", "--of", "--", "sh"]), 2, /--of\b/);
  assertOneLine(await desk.caveman(["run", "--", "absent"]), 1, /absent is not on your PATH/);
});

Deno.test("one file adds an agent, which launches however old its verification", async () => {
  using desk = new Desk();
  await using own = upstream();
  const profile = profileWith({ tested_agent_version: "1.0", last_verified_at: "2020-01-01" });
  desk.write("home/agents/mine.json", `\uFEFF${JSON.stringify(profile)}`);
  Deno.chmodSync(desk.write("bin/mine", '#!/bin/sh\nexec "$@"\n'), 0o755);
  const run = await desk.caveman(["mine", ...post("MINE_BASE_URL")], { MINE_BASE_URL: own.url });
  assert.deepEqual(own.seen, ARRIVED);
  assert.match(run.stderr, /over 1 request/);

  desk.write("home/agents/mine.json", JSON.stringify({ ...profile, protocol: "grpc" }));
  assertOneLine(await desk.caveman(["mine"]), 1, /mine\.json: protocol: /);
  desk.write("home/agents/mine.json", "{");
  assertOneLine(await desk.caveman(["mine"]), 1, /mine\.json cannot be read as JSON/);
});

Deno.test("an overlay is private, and is gone once the agent has ended", async () => {
  using desk = new Desk();
  const content = { url: "{{cave_base_url}}/openai/v1" };
  const injection = { method: "config-file", file: "c.json", variable: "MINE_CONFIG", content };
  desk.write("home/agents/mine.json", JSON.stringify(profileWith({ injection })));
  const script = '#!/bin/sh\nls -l "$MINE_CONFIG"; cat "$MINE_CONFIG"\n';
  Deno.chmodSync(desk.write("bin/mine", script), 0o755);
  const { stdout } = await desk.caveman(["mine"]);
  assert.match(stdout, /^-rw-------.*\n\{"url":"http:\/\/127\.0\.0\.1:.*\/openai\/v1"\}$/);
  const own = await desk.caveman(["mine"], { MINE_CONFIG: desk.write("own.json", "own") });
  assert.match(own.stdout + own.stderr, /\nown.*displace your own MINE_CONFIG/);
  await until(() => desk.launches().length === 0);
});
