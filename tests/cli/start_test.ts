import assert from "node:assert/strict";
import { assertOneLine, Cli, noisyLog } from "../support/cli.ts";

const request = JSON.stringify({
  model: "claude-test",
  tools: [{ name: "caveman_retrieve", input_schema: { type: "object" } }],
  messages: [
    { role: "user", content: "Build it." },
    {
      role: "assistant",
      content: [{ type: "tool_use", id: "t1", name: "Bash", input: { command: "make" } }],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "t1", content: noisyLog() }] },
  ],
});

/** Sends one request through `caveman start`, stops it, and returns what the provider got. */
async function relayOnce(cli, flags, signal) {
  let received;
  await using provider = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (r) => {
      received = await r.text();
      return Response.json({ type: "message", usage: { input_tokens: 321, output_tokens: 5 } });
    },
  );
  const upstream = `anthropic=http://127.0.0.1:${provider.addr.port}`;
  const env = { CAVEMAN_MODE: "compress", CAVEMAN_UPSTREAM_ANTHROPIC: "http://127.0.0.1:9" };
  await using child = cli.spawn(["start", "--port", "0", "--upstream", upstream, ...flags], {
    env,
  });
  await child.stdin.close();
  const reader = child.stdout.getReader();
  const url = new TextDecoder().decode((await reader.read()).value).trim();
  reader.releaseLock();

  const headers = { "content-type": "application/json" };
  await (await fetch(`${url}/v1/messages`, { method: "POST", headers, body: request })).text();
  child.kill(signal);
  assert.equal((await child.output()).code, 0);
  return received;
}

Deno.test("the gateway shortens results, stops on SIGTERM, and status reports it", async () => {
  using cli = new Cli();
  assert.ok((await relayOnce(cli, [], "SIGTERM")).length < request.length / 5);
  const { store, totals } = await cli.json(["status"]);
  assert.deepEqual([store.originals, totals.requests], [1, 1]);
  const { stdout } = await cli.run(["status"]);
  assert.match(stdout, /Mode +compress \(default\)/);
  assert.match(stdout, /Saved +[1-9][\d,]+ tokens \(inferred\)/);
  assert.match(stdout, /321 .*\(provider-reported\)/);
  assert.ok(!stdout.includes("\x1b"));
});

Deno.test("--mode record beats the environment, and Ctrl-C stops the gateway", async () => {
  using cli = new Cli();
  assert.equal(await relayOnce(cli, ["--mode", "record"], "SIGINT"), request);
});

Deno.test("a taken port and an unusable upstream name each get one line", async () => {
  using cli = new Cli();
  using holder = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const port = String(holder.addr.port);
  assertOneLine(await cli.run(["start", "--port", port]), 1, new RegExp(`${port}.*--port`));
  const unknown = await cli.run(["start", "--port", "0", "--upstream", "via=http://127.0.0.1:9"]);
  assertOneLine(unknown, 1, /"via".*cannot name/);
});
