import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messages } from "../../agents/launch/gateway_process.ts";
import { SqliteStore } from "../../mod.ts";
import { hook } from "../hooks/support.ts";
import { Cli, CLI_ARGS, ROOT } from "../support/cli.ts";
import { Desk, isListening } from "../support/desk.ts";
import { DIALECTS } from "../support/dialects.ts";
import { testGateway, TOOLS } from "../support/gateway.ts";
import { setUp } from "../support/native.ts";
import { mockProvider, openStream } from "../support/provider.ts";
import { serviceLog, shell, tempDir } from "../support/samples.ts";

Deno.test("the command hook changes only what the model reads, never a command or a verdict", async () => {
  using cli = new Cli();
  const answer = await hook(cli, "post-tool", {
    tool_name: "Bash",
    tool_input: { command: "./serve | tee copy.txt; git push --force" },
    tool_response: { stdout: serviceLog(), stderr: "" },
  });
  assert.deepEqual(Object.keys(answer).sort(), ["hookEventName", "updatedToolOutput"]);
});

Deno.test("a missing compiler's message and exit code outlast the noise around them", async () => {
  await using gateway = testGateway();
  const missing = "sh: 1: cc: not found";
  const text = `Exit code 127\n${serviceLog(1)}\n${missing}\n${serviceLog(2)}`;
  const [view] = await gateway.send([shell("./build", text)]);
  assert(view.length < text.length / 5);
  assert(view.startsWith("Exit code 127\n") && view.includes(missing), view);
});

Deno.test("no variable of an environment listing goes missing without a gap in its place", async () => {
  await using gateway = testGateway();
  const lines = Array.from({ length: 300 }, (_, i) => `SERVICE_${i}_PORT=tcp://10.0.0.${i}:80`);
  const [view] = await gateway.send([shell("env", lines.join("\n"))]);
  const gaps = [...view.matchAll(/\[lines? (\d+)(?:-(\d+))?/g)];
  for (const [i, line] of lines.entries()) {
    const isInGap = gaps.some(([, from, to = from]) => from <= i + 1 && i + 1 <= to);
    assert(isInGap || view.includes(line), line);
  }
});

Deno.test("a store's log stays small while several connections write", async () => {
  using folder = tempDir();
  await using opened = new AsyncDisposableStack();
  const path = join(folder.path, "store.db");
  const stores = Array.from({ length: 5 }, () => opened.use(new SqliteStore(path)));
  for (let i = 0; i < 400; i++) {
    await stores[i % stores.length].put(crypto.getRandomValues(new Uint8Array(60_000)));
  }
  assert(Deno.statSync(`${path}-wal`).size < Deno.statSync(path).size / 3);
});

Deno.test("in pixel mode a long system block stays first, and stays text", async () => {
  const model = "claude-opus-5";
  await using gateway = testGateway({ mode: "pixel", pixelModels: [model] });
  const system = [{ type: "text", text: serviceLog(2) }];
  const request = DIALECTS[0].request([shell("./serve | tail -400", serviceLog())], TOOLS);
  const { text } = await gateway.relay(JSON.stringify({ ...request, model, system }));
  assert(text.includes('"type":"image"'));
  assert.deepEqual(JSON.parse(text).system, system);
});

Deno.test("Remote Control runs without a gateway, and one line says so", async () => {
  using desk = new Desk();
  Deno.chmodSync(desk.write("bin/claude", '#!/bin/sh\necho "$*$ANTHROPIC_BASE_URL"\n'), 0o755);
  const { stdout, stderr } = await desk.caveman(["claude", "--remote-control"]);
  assert.equal(stdout, "--remote-control\n");
  assert.match(stderr, /^caveman: .*Remote Control does not work.*\n$/);
});

Deno.test("hooks still run after an upgrade has removed the runtime's folder", async () => {
  using desk = new Desk();
  await setUp(desk, "claude");
  const read = (path) => Deno.readTextFileSync(join(desk.dir, path));
  const { command } = JSON.parse(read("user/.claude/settings.json")).statusLine;
  assert(!command.includes(Deno.execPath()));
  const launcher = read("home/kit/caveman");
  assert(launcher.includes(Deno.execPath()));
  desk.write("home/kit/caveman", launcher.replace(Deno.execPath(), join(desk.dir, "gone")));
  const env = desk.env({ PATH: dirname(Deno.execPath()) });
  const options = { args: ["-c", `echo {} | ${command}`], clearEnv: true, env };
  const { stdout } = await new Deno.Command("/bin/sh", options).output();
  assert.match(new TextDecoder().decode(stdout), /^caveman: style off/);
});

Deno.test("a quiet hour ends neither a launch's gateway, its stream, nor the MCP server", async () => {
  using desk = new Desk();
  const stream = openStream();
  await using provider = mockProvider(() => stream.response);
  const preload = `--preload=${join(ROOT, "tests/faults/fast_clock.ts")}`;
  const command = [Deno.execPath(), ...CLI_ARGS.toSpliced(1, 0, preload)];
  const lines = (...values) =>
    new Blob(values.map((value) => `${JSON.stringify(value)}\n`)).stream();
  await using server = desk.spawn(["mcp", "--retrieve-only"], { command });
  await using gateway = desk.spawn(["launch-gateway"], { command });
  // The launcher names the server as its agent, and is gone.
  const work = { mode: "compress", upstreams: { anthropic: provider.url } };
  await lines({ origin: { launch: "quiet" }, work }, server.pid).pipeTo(gateway.stdin);
  const { url } = (await messages(gateway.stdout).next()).value;

  stream.write("before ");
  const response = await fetch(`${url}/v1/messages`, { method: "POST", body: "{}" });
  await sleep(1000);
  stream.write("after");
  stream.close();
  assert.equal(await response.text(), "before after");
  assert(await isListening(url));
  // On this clock, a server whose input has ended has 2 ms left to answer.
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  await lines(ping).pipeTo(server.stdin, { preventClose: true });
  assert.deepEqual((await messages(server.stdout).next()).value.result, {});
  await server.stdin.close();
  assert.equal((await server.status).code, 0);
  assert.equal((await gateway.status).code, 0);
});

Deno.test("however many results come, pages and the user's images stay within 20", async () => {
  const model = "claude-opus-5";
  await using gateway = testGateway({ mode: "pixel", pixelModels: [model] });
  const turns = [];
  let text;
  for (let seed = 1; seed <= 20; seed++) {
    turns.push(shell(`./serve ${seed} | tail -200`, serviceLog(seed, 200)));
    const request = { ...DIALECTS[0].request(turns, TOOLS), model };
    request.messages[0].content = Array(5).fill({ type: "image", source: { type: "base64" } });
    ({ text } = await gateway.relay(JSON.stringify(request)));
  }
  const images = text.match(/"type":"image"/g).length;
  assert(images > 5 && images <= 20, `${images} images`);
});

Deno.test("a short git status arrives as it is, and chained searches keep each hit's number", async () => {
  await using gateway = testGateway();
  const status = "## main\n M src/a.ts\nM  src/b.ts\n?? notes.md\n";
  const hits = (file) => [3, 40, 41].map((line) => `${file}:${line}:  total += price(${line});`);
  const both = [...hits("src/a.ts"), ...hits("src/b.ts")].join("\n");
  const turn = [
    shell("git status -sb", status),
    shell("grep -Hn total src/a.ts; grep -Hn total src/b.ts", both),
  ];
  const [first, second] = await gateway.send([turn]);
  assert.equal(first, status);
  assert.deepEqual(second.match(/\d+:.*/g), both.match(/\d+:.*/g));
});
