import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { hash } from "node:crypto";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { serveMcp } from "../../agents/mcp/server.ts";
import { statsTool } from "../../agents/mcp/tools.ts";
import { SqliteStore } from "../../engine/ccr/sqlite_store.ts";
import { Cli, CLI_ARGS, noisyLog } from "../support/cli.ts";

const LIMIT = 16 * 1024 ** 2;

/** The official client, on a server that Deno denies the network and child processes. */
async function connect(cli, ...flags) {
  const [run, ...rest] = CLI_ARGS;
  const client = new Client({ name: "test", version: "0" });
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args: [run, "--deny-net", "--deny-run", ...rest, "mcp", ...flags],
      env: cli.env(),
      cwd: cli.dir,
    }),
  );
  return {
    tools: async () => (await client.listTools()).tools,
    async call(name, args = {}) {
      const result = await client.callTool({ name: `caveman_${name}`, arguments: args });
      return { ...result, text: result.content[0].text };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const INITIALIZE = line({
  id: 0,
  method: "initialize",
  params: {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "t", version: "0" },
  },
});

/** Writes raw lines, closes stdin, and returns the answers by id. */
async function exchange(cli, lines) {
  const { code, stdout } = await cli.run(["mcp"], { stdin: INITIALIZE + lines });
  assert.equal(code, 0);
  return new Map(
    stdout.trimEnd().split("\n").map((text) => JSON.parse(text)).map((m) => [m.id, m]),
  );
}

Deno.test("a client compresses, retrieves and reads the stats, with no network", async () => {
  using cli = new Cli();
  await using mcp = await connect(cli);
  assert.deepEqual((await mcp.tools()).map(({ name }) => name), [
    "caveman_compress",
    "caveman_retrieve",
    "caveman_stats",
    "caveman_toon_encode",
    "caveman_toon_decode",
  ]);
  const log = noisyLog();
  const view = await mcp.call("compress", { text: log });
  assert.ok(view.text.length < log.length / 5);
  const { handle } = view._meta["caveman/view"];
  assert.ok(view.text.includes(handle));

  assert.equal((await mcp.call("retrieve", { handle })).text, log);
  assert.equal((await mcp.call("retrieve", { handle, query: "", lines: "", page: 0 })).text, log);
  const part = await mcp.call("retrieve", { handle, lines: "3-3" });
  assert.equal(part.text, `3: ${log.split("\n")[2]}\n`);
  assert.match((await mcp.call("retrieve", { handle, query: "checksum" })).text, /201: .*shard 7/);
  assert.equal(JSON.parse((await mcp.call("stats")).text).store.originals, 1);
});

Deno.test("a wrapped agent gets one read-only, always loaded tool in under 150 tokens", async () => {
  using cli = new Cli();
  await using mcp = await connect(cli, "--retrieve-only");
  const [tool, ...others] = await mcp.tools();
  assert.deepEqual([tool.name, others], ["caveman_retrieve", []]);
  assert.deepEqual(Object.keys(tool.inputSchema.properties), ["handle", "query", "lines", "page"]);
  assert.equal(tool.annotations.readOnlyHint, true);
  assert.equal(tool._meta["anthropic/alwaysLoad"], true);
  const tokens = countTokens(JSON.stringify({ ...tool, name: `mcp__caveman__${tool.name}` }));
  assert.ok(tokens < 150, `${tokens} tokens`);
});

Deno.test("the retrieve tool keeps its bytes, since a change costs users their cache", async () => {
  using cli = new Cli();
  const { tools } = (await exchange(cli, line({ id: 1, method: "tools/list" }))).get(1).result;
  const { description, inputSchema } = tools.find(({ name }) => name === "caveman_retrieve");
  assert.equal(
    hash("sha256", JSON.stringify([description, inputSchema])).slice(0, 16),
    "7c4eda32700b32af",
  );
});

Deno.test("bad arguments are tool errors that name the cause, and the server goes on", async () => {
  using cli = new Cli();
  await using mcp = await connect(cli);
  const handle = `ccr_${"0".repeat(32)}`;
  const cases = [
    ["retrieve", { handle }, /ccr_0{32}/],
    ["retrieve", { handle, lines: "few" }, /line range/],
    ["retrieve", {}, /handle/],
    ["compress", { text: "x", type: "nope" }, /nope/],
  ];
  for (const [name, args, says] of cases) {
    const { isError, text } = await mcp.call(name, args);
    assert.equal(isError, true);
    assert.match(text, says);
  }
  assert.equal((await mcp.call("compress", { text: "short" })).text, "short");
});

Deno.test("a message over 16 MiB is refused, and the connection lives", async () => {
  using cli = new Cli();
  await using mcp = await connect(cli);
  await assert.rejects(mcp.call("compress", { text: "x".repeat(LIMIT) }), /cave_payload_too_large/);
  assert.equal((await mcp.call("compress", { text: "short" })).text, "short");
});

Deno.test("a refusal carries the request's own id, wherever it stands", async () => {
  using cli = new Cli();
  const params = { id: 99, arguments: { text: "é".repeat(LIMIT / 2), id: 98 } };
  const method = "tools/call";
  const answers = await exchange(
    cli,
    line({ id: "first", method, params }) + line({ method, params, id: 2 }),
  );
  assert.equal(answers.get("first").error.data.code, "cave_payload_too_large");
  assert.equal(answers.get(2).error.data.code, "cave_payload_too_large");
});

Deno.test("a result over 16 MiB is refused", async () => {
  const text = "x".repeat(LIMIT);
  const input = new Blob([
    INITIALIZE,
    line({ id: 1, method: "tools/call", params: { name: "caveman_stats", arguments: {} } }),
  ]).stream();
  let written = "";
  const output = new WritableStream({ write: (bytes) => void (written += Buffer.from(bytes)) });
  const tools = [statsTool(() => Promise.resolve({ text }))];
  await serveMcp({ tools, version: "0", input, output, warn: assert.fail });
  assert.match(written, /cave_payload_too_large: the result/);
});

Deno.test("an original over 16 MiB is retrieved in pages", async () => {
  using cli = new Cli();
  const log = `${"a long line ".repeat(80)}\n`.repeat(18_000);
  assert.ok(log.length > LIMIT);
  await Deno.mkdir(cli.home);
  await using store = new SqliteStore(`${cli.home}/store.db`);
  const handle = await store.put(new TextEncoder().encode(log));
  await using mcp = await connect(cli, "--retrieve-only");
  const { text } = await mcp.call("retrieve", { handle, page: 2 });
  assert.ok(text.startsWith(log.slice(0, 10_000)) && text.length < 30_000);
  assert.match(text, /page 2 of/);
});

Deno.test("when stdin closes the server answers what is due, even after junk, and exits", async () => {
  using cli = new Cli();
  const params = { name: "caveman_compress", arguments: { text: noisyLog() } };
  const call = line({ id: 1, method: "tools/call", params }).trimEnd();
  const answers = await exchange(cli, `\r\nnot JSON\n${call}`);
  assert.equal(answers.get(undefined).error.code, -32700);
  assert.match(answers.get(1).result.content[0].text, /shard 7/);
});
