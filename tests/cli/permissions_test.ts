import assert from "node:assert/strict";
import { join } from "node:path";
import { saveLogin } from "../../agents/team/logins.ts";
import { COMMANDS } from "../../cli/commands.ts";
import { Cli, CLI_ARGS, ROOT } from "../support/cli.ts";

/** Each command line in the manual's table, with its cells for write, network and processes. */
const DOCUMENTED = Deno.readTextFileSync(join(ROOT, "docs/install.md")).split("\n")
  .filter((line) => line.startsWith("| `"))
  .flatMap((line) => {
    const [, commands, ...cells] = line.split("|").map((cell) => cell.trim());
    return commands.split(", ").map((each) => [each.replaceAll("`", ""), cells.slice(0, 3)]);
  });

const PROBE = `addEventListener("unload", () => console.error(["write", "net", "run", "ffi"].map(
  (name) => Deno.permissions.querySync({ name }).state === "granted" ? "yes" : "no").join()));`;

/** What a real process still holds as it ends. */
async function keptBy(cli, line, { env = {}, flags = CLI_ARGS.slice(1) } = {}) {
  const preload = ["--preload", cli.write("probe.js", PROBE)];
  const args = ["run", ...preload, ...flags, ...line.split(" "), "--help"];
  const options = { args, cwd: cli.dir, clearEnv: true, env: cli.env(env) };
  const { stderr } = await new Deno.Command(Deno.execPath(), options).output();
  return new TextDecoder().decode(stderr).trim();
}

Deno.test("the manual's table of permissions names every command", () => {
  const isNamed = (name) => DOCUMENTED.some(([line]) => `${line} `.startsWith(`${name} `));
  assert.deepEqual(Object.keys(COMMANDS).filter((name) => !isNamed(name)), []);
});

Deno.test("each command keeps only the permissions that the manual gives it", async () => {
  using cli = new Cli();
  for (const [line, cells] of DOCUMENTED) {
    assert.equal(await keptBy(cli, line), `${cells.join().replace("team", "no")},no`, line);
  }
});

Deno.test("a team's member keeps the network only for commands that ask its gateway", async () => {
  using cli = new Cli();
  saveLogin(cli.home, { url: "http://127.0.0.1:9", key: "key" });
  for (const [line] of DOCUMENTED.filter(([, [, network]]) => network === "team")) {
    assert.equal(await keptBy(cli, line), "yes,yes,no,no", line);
  }
  const env = { CAVE_GATEWAY_URL: "http://127.0.0.1:9" };
  assert.equal(await keptBy(cli, "hook statusline", { env }), "yes,yes,no,no");
  assert.equal(await keptBy(cli, "tools compress", { env }), "yes,no,no,no");
});

Deno.test("deno run -A is confined too", async () => {
  using cli = new Cli();
  const flags = ["--quiet", "-A", join(ROOT, "main.ts")];
  assert.equal(await keptBy(cli, "mcp", { flags }), "yes,no,no,no");
});
