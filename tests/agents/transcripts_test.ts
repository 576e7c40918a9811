import assert from "node:assert/strict";
import { zstdCompressSync } from "node:zlib";
import { commandName } from "../../agents/transcripts/command_name.ts";
import { noisyLog } from "../support/cli.ts";
import { shell } from "../support/samples.ts";
import { ClaudeSession, CodexSession, PlanDesk } from "../support/transcripts.ts";

const LOG = noisyLog(400);
const SERVE = shell("./serve", LOG);

/** The requests, and how many times in all they carried a shortened log. */
async function replayed(agent, write, env = (_desk) => ({})) {
  using desk = new PlanDesk();
  write(desk);
  const { requests, saving } = (await desk.plan([], env(desk)))[agent];
  return [requests.value, Math.round(saving.tokens.value / LOG_SAVING) + 0];
}

const LOG_SAVING = await (async () => {
  using desk = new PlanDesk().claude(new ClaudeSession().run(SERVE).say());
  return (await desk.plan()).claude.saving.tokens.value;
})();

Deno.test("a response over several lines is one request, and all its results count", async () => {
  const session = new ClaudeSession().run(SERVE, shell("./other", noisyLog(401))).say().say();
  using desk = new PlanDesk().claude(session);
  const { requests, inputTokens, spend, saving } = (await desk.plan()).claude;
  assert.deepEqual([requests.value, inputTokens.value], [3, 3 * 95_010]);
  const dollars = 3 * (10 * 3 + 90_000 * 0.3 + 5000 * 3.75 + 100 * 15) / 1e6;
  assert.ok(Math.abs(spend.value - dollars) < 1e-9);
  assert.ok(LOG_SAVING > 5000);
  assert.equal(Math.round(saving.tokens.value / LOG_SAVING), 4);
});

Deno.test("a result saves nothing once it is rewound or compacted away", async () => {
  const rewound = new ClaudeSession().run(SERVE).say(), mark = rewound.parent;
  rewound.run(shell("./other", noisyLog(401))).say().parent = mark;
  assert.deepEqual(await replayed("claude", (desk) => desk.claude(rewound.say())), [5, 5]);

  const compacted = new ClaudeSession().run(SERVE).say()
    .row({ type: "system", subtype: "compact_boundary", parentUuid: null }).run(SERVE).say();
  assert.deepEqual(await replayed("claude", (desk) => desk.claude(compacted)), [4, 2]);

  const rolled = new CodexSession().prompt().run("./serve", LOG).say()
    .prompt().run("./other", noisyLog(401)).say()
    .row("event_msg", { type: "thread_rolled_back", num_turns: 1 }).prompt().say()
    .row("compacted", {}).say();
  assert.deepEqual(await replayed("codex", (desk) => desk.codex(rolled)), [6, 5]);
});

Deno.test("a fork's copied requests count once, and its own carry the copied results", async () => {
  const first = new ClaudeSession().run(SERVE).say(), fork = new ClaudeSession();
  fork.rows = first.rows.map((row) => ({ ...row, sessionId: fork.id }));
  fork.parent = first.parent;
  assert.deepEqual(await replayed("claude", (desk) => desk.claude(first, fork.say())), [3, 2]);

  const parent = new CodexSession().prompt().run("./serve", LOG).say(), copy = new CodexSession();
  copy.rows.push(...parent.rows);
  copy.total = parent.total;
  copy.prompt().say();
  assert.deepEqual(await replayed("codex", (desk) => desk.codex(parent, copy)), [3, 2]);
});

Deno.test("forks that name each other as their base are still read to an end", async () => {
  const [a, b] = [new CodexSession().say(), new CodexSession().say()];
  a.rows[0].payload.history_base = { thread_id: b.id };
  b.rows[0].payload.history_base = { thread_id: a.id };
  assert.deepEqual(await replayed("codex", (desk) => desk.codex(a, b)), [2, 0]);
});

Deno.test("moved folders, compressed files, CRLF and a BOM give the same plan", async () => {
  const text = ({ rows }) => `\ufeff${rows.map((row) => JSON.stringify(row)).join("\r\n\r\n")}`;
  const write = (desk) => {
    desk.write("a/projects/p/s.jsonl", text(new ClaudeSession().run(SERVE).say()));
    const packed = zstdCompressSync(text(new CodexSession().run("./serve", LOG).say()));
    desk.write("b/archived_sessions/rollout.jsonl.zst", packed);
    desk.claude(new ClaudeSession().say()).codex(new CodexSession().say());
  };
  const env = ({ dir }) => ({ CLAUDE_CONFIG_DIR: `${dir}/a`, CODEX_HOME: `${dir}/b` });
  assert.deepEqual(await replayed("claude", write, env), [2, 1]);
  assert.deepEqual(await replayed("codex", write, env), [2, 1]);
});

Deno.test("malformed lines and files are counted, and the rest is replayed", async () => {
  const session = new ClaudeSession().run(SERVE).row({ type: "attachment" }).say();
  session.rows[2] = JSON.stringify(session.rows[2]).slice(0, 50);
  session.row({ type: "assistant", timestamp: "never" });
  session.row({ type: "assistant", message: { model: "<synthetic>", usage: { input_tokens: 0 } } });
  session.rows.push("null", "", "\0\0", { type: "a-later-version's", uuid: 7, message: 7 });
  using desk = new PlanDesk().claude(session);
  desk.write("user/.codex/sessions/broken.jsonl.zst", "not compressed at all");
  const { claude, codex } = await desk.plan();
  assert.deepEqual(
    [claude.malformedLines, claude.requests, claude.saving.tokens, codex.unreadableFiles]
      .map(({ value }) => value),
    [4, 2, LOG_SAVING, 1],
  );
  assert.match((await desk.caveman(["plan"])).stdout, /4 malformed lines skipped/);
});

Deno.test("a command is named by its program and subcommand, and never an argument", () => {
  const names = {
    "cd app && TOKEN='a hunter2 b' npm test --key hunter2 2>&1": "npm test",
    'KEY="x; hunter2" timeout 60 ./bin/deploy hunter2': "deploy",
    "login hunter": "login",
    "curl -u me:hunter2 example.test": "curl",
    "gh ghp_hunter2": "gh",
    "KEY=$(vault hunter2) make": undefined,
    "KEY='unclosed hunter2": undefined,
    "cargo build && cargo test": undefined,
    "npm test | tail -5": undefined,
    "cat big.ts": undefined,
  };
  for (const [command, name] of Object.entries(names)) {
    assert.equal(commandName({ name: "Bash", input: { command } }), name, command);
  }
  const script = 'text(await tools.exec_command({cmd: "A=\\"b hunter2\\" go test ./..."}))';
  assert.equal(commandName({ name: "exec", input: { input: script } }), "go test");
  const list = { command: ["bash", "-lc", "make check"] };
  assert.equal(commandName({ name: "shell", input: list }), "make check");
});
