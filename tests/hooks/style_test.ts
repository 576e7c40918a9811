import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { SKILLS } from "../../agents/skills/skills.ts";
import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { requestIn } from "../../hooks/requests.ts";
import { assertOneLine, Cli } from "../support/cli.ts";
import { added, hook, statusline } from "./support.ts";

const started = async (cli, source, input = {}) =>
  (await hook(cli, "session-start", { source, ...input }))?.additionalContext;

Deno.test("each skill is short, and its front matter names its folder", () => {
  assert.equal(Object.keys(SKILLS).length, 5);
  for (const [name, text] of Object.entries(SKILLS)) {
    const front = parse(text.split(/^---$/m)[1]);
    assert.equal(front.name, name);
    assert.ok(front.description && text.length < 1000, name);
  }
});

Deno.test("commands and plain requests are understood", () => {
  const requests = {
    on: ["/caveman", "$caveman", "/caveman explain this", "Talk like a caveman.", "caveman mode"],
    lite: ["/caveman LITE", "/skill:caveman lite", "Can you use caveman lite?"],
    ultra: ["/caveman:caveman ultra", "Switch to caveman ultra and fix the tests"],
    full: ["Use caveman mode at level full, please.\n\nWhy is the build slow?"],
    off: ["/caveman off", "Stop caveman", "normal mode", "Thanks. Stop talking like a caveman!"],
    stats: ["/caveman stats", "/caveman-stats", "/caveman:caveman stats", "show caveman stats"],
  };
  for (const [request, prompts] of Object.entries(requests)) {
    for (const prompt of prompts) assert.equal(requestIn(prompt), request, prompt);
  }
  assert.equal(requestIn("Don’t use caveman mode"), "off");
});

Deno.test("a prompt that only mentions or quotes the words asks for nothing", () => {
  for (
    const prompt of [
      "What does caveman mode do?",
      "caveman mode?",
      '"stop caveman"',
      'Add a test for "use caveman mode"',
      "The docs say:\nstop caveman",
      "Why does this fail?\n```\n/caveman ultra\n```",
      "> talk like a caveman",
      "stop caveman from rewriting my logs",
      "Use caveman tools retrieve to get the rest",
      "Caveman mode: what does it cost?",
      "Caveman mode and record mode differ how?",
      "How do I get vim back to normal mode?",
      "/caveman-commit",
      "/caveman:caveman-review",
      "/caveman/src/main.ts is broken",
      `${"x ".repeat(2_000_000)} stop caveman`,
    ]
  ) assert.equal(requestIn(prompt), undefined, prompt.slice(0, 80));
});

Deno.test("the style is off until asked for, and belongs to one conversation", async () => {
  using cli = new Cli();
  assert.equal(await started(cli, "startup"), undefined);
  assert.equal(await added(cli, "Fix the build"), undefined);
  const note = await added(cli, "/caveman ultra");
  assert.match(note, /level ultra[^]*- ultra:[^]*negation/);
  assert.doesNotMatch(note, /- lite:|description:/);
  assert.equal(await started(cli, "compact"), note);
  assert.equal(await started(cli, "resume"), undefined);
  assert.equal(await added(cli, "/caveman"), note);
  assert.equal(await started(cli, "compact", { session_id: "two" }), undefined);
  assert.equal(await statusline(cli), "caveman: style ultra\n");
  assert.equal(await statusline(cli, "two"), "caveman: style off\n");
});

Deno.test("a configured style starts each conversation, and stays off once stopped", async () => {
  using cli = new Cli();
  await cli.run(["config", "set", "style.level", "lite"]);
  assert.match((await cli.run(["status"])).stdout, /^Style +lite /m);
  assert.match(await started(cli, "startup"), /level lite/);
  assert.match(await added(cli, "stop caveman"), /is off/);
  assert.match(await started(cli, "compact"), /is off/);
  assert.equal(await statusline(cli), "caveman: style off\n");
  assert.match(await added(cli, "/caveman"), /level lite/);
});

Deno.test("each agent gets its own event's name back", async () => {
  using cli = new Cli();
  const names = { codex: "UserPromptSubmit", gemini: "BeforeAgent" };
  for (const [agent, name] of Object.entries(names)) {
    const reply = await hook(cli, `prompt --agent ${agent}`, { prompt: "/caveman" });
    assert.equal(reply.hookEventName, name);
  }
  // Exit code 2 would block the user's prompt.
  assertOneLine(await cli.run(["hook", "prompt", "--agent=ed"]), 1, /"ed"/);
});

Deno.test("the statusline and stats give this session's estimate, losses too", async () => {
  using cli = new Cli();
  await started(cli, "startup");
  await using ledger = new SqliteLedger(join(cli.home, "ledger.db"));
  for (const [session, fresh] of [["one", 12_400], ["two", 0]] as const) {
    const saving = { fresh, carried: 0, toolTokens: 100, retrievals: 0, views: [], reasons: {} };
    const request = { protocol: "any", endpoint: "inference", mode: "compress" } as const;
    await ledger.record({ ...request, at: 1, session, status: 200, saving });
  }
  assert.match(await statusline(cli), /saved ~12\.3k tokens \(estimate\)/);
  assert.match(await statusline(cli, "two"), /added ~100 tokens/);
  assert.match(await added(cli, "/caveman stats"), /Style: off[^]*saved 12300 \(an estimate/);
});

Deno.test("the user's own statusline comes first, also when ours fails", async () => {
  using cli = new Cli();
  const own = ["--then", "cat; exit 3"];
  assert.equal(await statusline(cli, "one", own), '{"session_id":"one"}\ncaveman: style off\n');
  cli.write("home/config.json", "{");
  assert.equal(await statusline(cli, "one", own), '{"session_id":"one"}\n');
});

Deno.test("a hook answers JSON that comes in pieces, on a pipe that stays open", async () => {
  using cli = new Cli();
  const child = cli.spawn(["hook", "prompt"]);
  const writer = child.stdin.getWriter();
  for (const piece of ['\ufeff{"a":{}', ',"prompt":"/caveman"}\r\n']) {
    await writer.write(new TextEncoder().encode(piece));
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.match(new TextDecoder().decode((await child.output()).stdout), /level full/);
  await writer.close();
});

Deno.test("bad input makes every hook exit 0 and print nothing", async () => {
  using cli = new Cli();
  for (const event of ["session-start", "prompt", "post-tool", "statusline"]) {
    for (const stdin of ["", '{"prompt":"/caveman"', "[]"]) {
      const { code, stdout } = await cli.run(["hook", event], { stdin });
      assert.deepEqual([code, stdout], [0, ""], `${event} ${stdin}`);
    }
  }
  assert.equal(await hook(cli, "prompt", { prompt: 7, cwd: [] }), undefined);
});
