import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Cli, noisyLog } from "../support/cli.ts";
import { added, hook, statusline } from "./support.ts";

const LOG = noisyLog();
const ran = (command = "./serve", response = {}) => ({
  tool_name: "Bash",
  tool_input: { command },
  tool_response: { stdout: LOG, stderr: "note", interrupted: false, ...response },
});

Deno.test("a command's output is shortened, and the command in its marker gets it back", async () => {
  using cli = new Cli();
  const { stdout, ...rest } = (await hook(cli, "post-tool", ran())).updatedToolOutput;
  assert.deepEqual(rest, { stderr: "note", interrupted: false });
  assert.ok(stdout.includes("checksum mismatch in shard 7") && stdout.length < LOG.length / 5);
  const [command] = /tools retrieve ccr_\w+/.exec(stdout)!;
  assert.equal((await cli.run(command.split(" "))).stdout, LOG);
  assert.match(await statusline(cli), /saved ~/);

  assert.equal(await hook(cli, "post-tool", ran("./serve", { stdout })), undefined);
  assert.equal(await hook(cli, "post-tool", ran(`caveman ${command}`)), undefined);
  assert.match(await added(cli, "caveman stats"), /shortened 1, net tokens saved -\d+/);
});

Deno.test("a printed file, and output that the agent has moved to a file, stay", async () => {
  using cli = new Cli();
  for (const input of [ran("cat notes.txt"), ran("./serve", { persistedOutputPath: "out" })]) {
    assert.equal(await hook(cli, "post-tool", input), undefined);
  }
});

Deno.test("the command hook stands down behind a gateway and in record mode only", async () => {
  using cli = new Cli();
  const team = "https://team.example";
  for (
    const env of [
      { CAVEMAN_OUTER_URL: "http://127.0.0.1:1/s/x" },
      { CAVEMAN_MODE: "record" },
      { CAVEMAN_EXCLUDE: "./serve" },
      { ANTHROPIC_BASE_URL: "http://localhost:8787/anthropic" },
      { ANTHROPIC_BASE_URL: `${team}/anthropic`, CAVE_GATEWAY_URL: team },
    ]
  ) assert.equal(await hook(cli, "post-tool", ran(), { env }), undefined, JSON.stringify(env));
  assert.ok(await hook(cli, "post-tool", ran(), { env: { ANTHROPIC_BASE_URL: team } }));
  assert.equal(await hook(cli, "post-tool --agent codex", ran()), undefined);
});

Deno.test("a locked or full store leaves the output as it is", async () => {
  using cli = new Cli();
  const env = { CAVEMAN_STORE_BUDGET: "1" };
  assert.equal(await hook(cli, "post-tool", ran(), { env }), undefined);
  using database = new DatabaseSync(join(cli.home, "store.db"));
  database.exec("begin immediate");
  assert.equal(await hook(cli, "post-tool", ran()), undefined);
  assert.equal(await statusline(cli), "caveman: style off\n");
});
