import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { assertOneLine, noisyLog } from "../support/cli.ts";
import { shell } from "../support/samples.ts";
import { ClaudeSession, CodexSession, PlanDesk } from "../support/transcripts.ts";

const SERVE = shell("./serve", noisyLog(400));
const MEMORY = Array.from({ length: 400 }, (_, i) => `- Always check rule ${i} first.`).join("\n");
const UNCACHED = { input: 100_000, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 0 };

/** Output that no compressor can shorten. */
const noise = () => crypto.getRandomValues(new Uint8Array(3000)).toBase64();
const kinds = ({ proposals }) => proposals.map(({ kind }) => kind);

/** A session with something for each kind of proposal, and no use of the cache. */
function wasteful(desk) {
  const files = [{ path: desk.write("project/CLAUDE.md", MEMORY), content: MEMORY }];
  const session = Object.assign(new ClaudeSession(), { usage: UNCACHED });
  session.row({ type: "attachment", attachment: { type: "instructions", files } }).run(SERVE);
  for (let i = 0; i < 3; i++) session.run(shell("KEY=hunter2 npm test -- hunter2", noise()));
  for (let i = 0; i < 20; i++) session.say();
  return session;
}

async function record(desk, count, fields) {
  Deno.mkdirSync(desk.home, { recursive: true });
  await using ledger = new SqliteLedger(join(desk.home, "ledger.db"));
  const entry = { at: Date.now(), protocol: "any", endpoint: "inference", mode: "compress" };
  await ledger.record(...Array(count).fill({ ...entry, status: 200, ...fields }));
}

Deno.test("the plan ranks each kind of proposal, and counts no token twice", async () => {
  using desk = new PlanDesk();
  const plan = await desk.claude(wasteful(desk)).plan();
  assert.deepEqual(kinds(plan), ["cache", "wrap", "command", "memory"]);
  const [cache, ...cuts] = plan.proposals.map(({ headroom }) => headroom);
  const left = 24 * 100_000 - cuts.reduce((sum, { tokens }) => sum + tokens.value, 0);
  assert.equal(cache.tokens.value, Math.round(0.8 * left));
  assert.ok(Math.abs(cache.money.value - cache.tokens.value * (3 - 0.3) / 1e6) < 1e-9);
  for (const { money, tokens } of cuts) {
    assert.ok(Math.abs(money.value - tokens.value * 3 / 1e6) < 1e-9);
  }

  const { stdout, stderr } = await desk.caveman(["plan"]);
  assert.match(
    stdout,
    /2\. Run Claude Code through Caveman\n.*\$\d.*\(inferred\)\n.*\n.*caveman claude/,
  );
  assert.match(stdout, /3\. The command "npm test" is noisy/);
  assert.doesNotMatch(stdout + JSON.stringify(plan), /hunter2/);
  assert.equal(stderr, "");
});

Deno.test("a command that Caveman would shorten, or a file since trimmed, is not proposed", async () => {
  using desk = new PlanDesk();
  const session = wasteful(desk);
  for (const lines of [401, 402, 403]) session.run(shell("./serve", noisyLog(lines))).say();
  desk.write("project/CLAUDE.md", "Be brief.");
  const { proposals } = await desk.claude(session).plan();
  assert.deepEqual(proposals.map(({ subject }) => subject), [session.model, "claude", "npm test"]);
});

Deno.test("a session in the ledger is not replayed, and the ledger gives its own proposals", async () => {
  using desk = new PlanDesk();
  const session = wasteful(desk);
  await record(desk.claude(session), 1, { session: session.id });
  const plan = await desk.plan();
  assert.deepEqual([plan.proposals, plan.claude.wrappedSessions.value], [[], 1]);

  await record(desk, 30, { model: "gpt-5", usage: UNCACHED });
  await record(desk, 30, { model: "without-a-cache", usage: UNCACHED });
  await record(desk, 30, { model: "gpt-5-mini", usage: { ...UNCACHED, cacheRead: 900_000 } });
  const { proposals } = await desk.plan();
  assert.deepEqual(
    proposals.map(({ kind, subject, headroom }) => [kind, subject, headroom.tokens.value]),
    [["cache", "gpt-5", 0.8 * 30 * 100_000]],
  );
});

Deno.test("a loss is shown, and not proposed", async () => {
  using desk = new PlanDesk().codex(new CodexSession().say().prompt().say());
  assert.match((await desk.caveman(["plan"])).stdout, /saved +-\$0\.00.*-\d+ tokens[^]*nothing to/);
});

Deno.test("an unknown model is named, and ranked by its tokens until it has a price", async () => {
  using desk = new PlanDesk().codex(new CodexSession().run("./serve", SERVE.text).say());
  desk.claude(Object.assign(new ClaudeSession(), { model: "new" }).run(SERVE).say().say());
  const { stdout } = await desk.caveman(["plan"]);
  assert.match(
    stdout,
    /add new to .*prices\.json[^]*1\. Run Claude Code.*\n.*unpriced, [\d,]+ tok/,
  );
  desk.write("home/prices.json", '{ "new": { "input": 0.01, "output": 1 } }');
  assert.deepEqual((await desk.plan()).proposals.map(({ subject }) => subject), [
    "codex",
    "claude",
  ]);
});

Deno.test("--since counts later requests only, with the earlier results that they carry", async () => {
  const session = Object.assign(new ClaudeSession(), { timestamp: "2026-01-01T12:00:00Z" });
  session.run(SERVE).say().timestamp = new Date().toISOString();
  using desk = new PlanDesk().claude(session.say());
  const [all, late] = [(await desk.plan()).claude, (await desk.plan(["--since=7d"])).claude];
  assert.deepEqual([all.requests.value, late.requests.value], [3, 1]);
  assert.equal(Math.round(all.saving.tokens.value / late.saving.tokens.value), 2);
  assertOneLine(await desk.caveman(["plan", "--since=lately"]), 2, /--since must be/);
});

Deno.test("the replay follows the user's settings", async () => {
  using desk = new PlanDesk().claude(new ClaudeSession().run(SERVE).say());
  assert.deepEqual(kinds(await desk.plan()), ["wrap"]);
  await desk.caveman(["config", "set", "think.exclude", "./serve"]);
  assert.deepEqual(kinds(await desk.plan()), []);
});

Deno.test("planning creates and changes no file", async () => {
  using desk = new PlanDesk();
  desk.claude(wasteful(desk)).codex(new CodexSession().run("./serve", SERVE.text).say());
  const files = () =>
    readdirSync(desk.dir, { recursive: true }).filter((name) => name !== "home").sort()
      .map((name) => [name, statSync(join(desk.dir, name)).mtimeMs]);
  const before = files();
  assert.equal((await desk.plan()).proposals.length, 5);
  assert.deepEqual(files(), before);
});

Deno.test("with no sessions, the plan says where it looked", async () => {
  using desk = new PlanDesk();
  const { code, stdout } = await desk.caveman(["plan"]);
  assert.equal(code, 0);
  assert.match(stdout, /^No session was found in:\n.*\.claude.projects\n.*\.codex.sessions\n/);
});
