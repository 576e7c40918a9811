import assert from "node:assert/strict";
import { COMMANDS } from "../../cli/commands.ts";
import manifest from "../../deno.json" with { type: "json" };
import { assertOneLine, Cli, ROOT } from "../support/cli.ts";

const listed = Object.keys(COMMANDS).filter((name) => COMMANDS[name][1]);

Deno.test("the help lists every command, and each has its own help and its docs", async () => {
  using cli = new Cli();
  const { stdout } = await cli.run(["--help"]);
  const docs = await Deno.readTextFile(`${ROOT}/docs/commands.md`);
  for (const name of listed) {
    assert.ok(stdout.includes(`\n  ${name} `), name);
    assert.ok(docs.includes(`caveman ${name}`), name);
    const own = await cli.run([...name.split(" "), "--help"]);
    assert.deepEqual([own.code, own.stderr], [0, ""]);
    assert.ok(own.stdout.includes(`caveman ${name}`), name);
  }
  assert.equal((await cli.run([])).stdout, stdout);
  assert.match((await cli.run(["help", "prune"])).stdout, /--older-than/);
  assert.match((await cli.run(["tools", "--help"])).stdout, /tools retrieve/);
});

Deno.test("--version prints the package's version", async () => {
  using cli = new Cli();
  assert.equal((await cli.run(["--version"])).stdout, `caveman ${manifest.version}\n`);
});

Deno.test("a usage error is one line and exit code 2", async () => {
  using cli = new Cli();
  const cases = [
    [["--nope"], /--nope.*--help/],
    [["tools", "squash"], /tools compress/],
    [["status", "--jsno"], /--jsno.*status --help/],
    [["tools", "retrieve"], /handle/],
    [["tools", "retrieve", "ccr_0", "--lines", "few"], /line range/],
    [["start", "--port", "70000"], /--port/],
    [["start", "--mode", "fast"], /compress or record/],
    [["start", "--upstream", "anthropic"], /NAME=URL/],
    [["prune", "--older-than", "30"], /7d/],
    [["config", "get"], /config get KEY/],
  ];
  for (const [args, says] of cases) assertOneLine(await cli.run(args), 2, says);
});

Deno.test("a name that is no command is taken for an agent, and its flags are its own", async () => {
  using cli = new Cli();
  const direct = await cli.run(["no-such-agent", "--version"]);
  assert.match(direct.stderr, /no-such-agent/);
  assert.deepEqual(direct, await cli.run(["wrap", "no-such-agent", "--version"]));
});

Deno.test("a reader that leaves early causes no message", async () => {
  using cli = new Cli();
  const child = cli.spawn(["tools", "compress", cli.write("zeros", new Uint8Array(1 << 20))]);
  await child.stdin.close();
  await child.stdout.cancel();
  assert.equal(await new Response(child.stderr).text(), "");
  assert.equal((await child.status).code, 0);
});
