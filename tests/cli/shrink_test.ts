import assert from "node:assert/strict";
import { assertOneLine, Cli, CLI_ARGS, noisyLog } from "../support/cli.ts";

const ignore = Deno.build.os === "windows";
const shrink = (cli, script) => ["shrink", "--", "sh", cli.write("job.sh", script)];

Deno.test("shrink prints a retrievable view, and keeps the exit code", { ignore }, async () => {
  using cli = new Cli();
  cli.write("data", noisyLog());
  const args = shrink(cli, "cat data; echo oops >&2; exit 7");
  const { code, stdout, stderr } = await cli.run(args);
  assert.deepEqual([code, stderr], [7, "oops\n"]);
  assert.ok(stdout.includes("checksum mismatch") && stdout.length < noisyLog().length / 5);
  assert.equal((await cli.run(["tools", "retrieve", stdout])).stdout, noisyLog());
  assert.equal((await cli.run(args, { env: { CAVEMAN_MODE: "record" } })).stdout, noisyLog());
  assert.equal((await cli.run(["shrink", "--", "cat", "data"])).stdout, noisyLog());
});

Deno.test("shrink keeps the order of streams that go to one place", { ignore }, async () => {
  using cli = new Cli();
  const args = shrink(cli, "for i in 1 2 3; do echo o$i; echo e$i >&2; done");
  const { stdout } = await new Deno.Command("sh", {
    args: ["-c", '"$@" 2>&1', "sh", Deno.execPath(), ...CLI_ARGS, ...args],
    env: cli.env(),
  }).output();
  assert.match(new TextDecoder().decode(stdout), /o1\ne1\no2\ne2\no3\ne3\n$/);
});

Deno.test("shrink passes stdin and binary output through", { ignore }, async () => {
  using cli = new Cli();
  const stdin = Uint8Array.from({ length: 200_000 }, (_, i) => i * 7);
  assert.deepEqual((await cli.run(shrink(cli, "echo w >&2; cat"), { stdin })).bytes, stdin);
});

Deno.test("a stopped shrink still prints what the command wrote", { ignore }, async () => {
  using cli = new Cli();
  const { code, stdout } = await cli.run(
    shrink(cli, "echo so far; sleep 0.5; kill $PPID; exec sleep 30"),
  );
  assert.deepEqual([code, stdout], [143, "so far\n"]);
});

Deno.test("shrink names a missing command", async () => {
  using cli = new Cli();
  assertOneLine(await cli.run(["shrink", "--"]), 2, /Name a command/);
  assertOneLine(await cli.run(["shrink", "--", "no-such-program"]), 127, /PATH/);
});
