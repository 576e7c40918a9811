import assert from "node:assert/strict";
import { join } from "node:path";
import { SqliteStore } from "../../engine/ccr/sqlite_store.ts";
import { Engine } from "../../engine/engine.ts";
import { estimateTokens } from "../../engine/tokens.ts";
import { assertOneLine, Cli } from "../support/cli.ts";
import { added, hook } from "./support.ts";

const NOTE = "Always use the blue cluster for deployments, never the green one.";
const remember = (cli, ...args) => cli.run(["tools", "remember", ...args]);

Deno.test("a note comes back on a related prompt, once until compaction", async () => {
  using cli = new Cli();
  await remember(cli, NOTE);
  await remember(cli, "--contract", "Invoices round half to even.");
  assert.equal(await added(cli, "Please always use the one that you like for this"), undefined);
  const context = await added(cli, "Deploy the service");
  assert.ok(context.includes(NOTE) && !context.includes("Invoices"));
  assert.equal(await added(cli, "Deploy it again"), undefined);
  await hook(cli, "session-start", { source: "compact" });
  assert.equal(await added(cli, "Deploy it again"), context);
});

Deno.test("notes in other scripts are matched", async () => {
  using cli = new Cli();
  for (
    const [note, prompt] of [["数据库迁移必须先备份", "帮我写迁移脚本"], [
      "Кэш живёт час",
      "Очисти кэш",
    ]]
  ) {
    await remember(cli, note);
    assert.ok((await added(cli, prompt)).endsWith(note));
  }
});

Deno.test("notes belong to a repository, with its folders and worktrees", async () => {
  using cli = new Cli();
  const folderOf = (name, text = "") => join(cli.write(name, text), "..");
  folderOf("a/.git/HEAD");
  await cli.run(["tools", "remember"], { stdin: `\ufeff${NOTE}\r\n`, cwd: folderOf("a/src/x") });
  const worktree = folderOf("w/.git", `gitdir: ${cli.dir}/a/.git/worktrees/w\n`);
  assert.equal(await added(cli, "deploy", { cwd: folderOf("b/x") }), undefined);
  assert.ok((await added(cli, "deploy", { cwd: worktree })).endsWith(`: ${NOTE}`));

  const alone = folderOf("mounted/.git", `gitdir: ${cli.dir}/gone/.git/worktrees/mounted\n`);
  await cli.run(["tools", "remember", NOTE], { cwd: alone });
  assert.ok((await added(cli, "deploy", { cwd: alone })).endsWith(`: ${NOTE}`));
});

Deno.test("many matches stay within the budget, with the contract among them", async () => {
  using cli = new Cli();
  await remember(cli, "--contract", "A webhook must be signed.");
  const store = new SqliteStore(join(cli.home, "store.db"));
  await using engine = new Engine({ store, project: cli.dir });
  for (let i = 0; i < 100; i++) {
    const note = `The webhook of tenant ${i} has a timeout of ${i} seconds.`;
    await engine.objects.keep("TaskDecision", note, note);
  }
  const context = await added(cli, "Rework the webhook");
  assert.match(context, /must be signed[^]*\d+ more/);
  assert.ok(estimateTokens(context) <= 400);
});

Deno.test("a note can be listed and forgotten, and a useless one is refused", async () => {
  using cli = new Cli();
  await remember(cli, NOTE);
  await remember(cli, NOTE);
  const notes = await cli.json(["tools", "remember", "--list"]);
  assert.deepEqual(notes.map(({ type, text }) => [type, text]), [["TaskDecision", NOTE]]);
  assert.equal((await remember(cli, "--forget", notes[0].id)).code, 0);
  assert.equal(await added(cli, "deploy"), undefined);
  assertOneLine(await remember(cli, "--forget", notes[0].id), 1, /no note/);
  assertOneLine(await remember(cli, "do not do that"), 1, /subject/);
  assertOneLine(await remember(cli, NOTE.repeat(40)), 1, /in parts/);
});
