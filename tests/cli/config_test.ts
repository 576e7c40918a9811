import assert from "node:assert/strict";
import { SETTINGS } from "../../cli/setting_table.ts";
import { assertOneLine, Cli, ROOT } from "../support/cli.ts";
import { DENO_DIR } from "../support/desk.ts";

const posix = Deno.build.os !== "windows";

Deno.test("what is set can be read back and unset, and other keys stay", async () => {
  using cli = new Cli();
  const path = cli.write("home/config.json", '{"later": {"feature": [1]}}');
  await cli.run(["config", "set", "store.budget", "1.5 GiB"]);
  await cli.run(["config", "set", "think.exclude", "Read, git diff*"]);
  await cli.run(["config", "set", "upstreams.anthropic", "http://127.0.0.1:9/base"]);
  assert.deepEqual(await cli.json(["config", "get", "think.exclude"]), ["Read", "git diff*"]);
  assert.equal((await cli.run(["config", "path"])).stdout, `${path}\n`);
  await cli.run(["config", "unset", "think.exclude"]);
  assert.deepEqual(JSON.parse(await Deno.readTextFile(path)), {
    later: { feature: [1] },
    store: { budget: 1.5 * 2 ** 30 },
    upstreams: { anthropic: "http://127.0.0.1:9/base" },
  });
  assert.deepEqual([...Deno.readDirSync(cli.home)].map(({ name }) => name), ["config.json"]);
  assert.match((await cli.run(["config"])).stderr, /later\.feature is not a setting/);
});

Deno.test("a bad key or value is refused, and a password is not repeated", async () => {
  using cli = new Cli();
  assertOneLine(await cli.run(["config", "set", "think.mod", "record"]), 2, /not a setting/);
  assertOneLine(await cli.run(["config", "set", "store.budget", "lots"]), 2, /500MB/);
  assertOneLine(await cli.run(["config", "set", "upstreams.via", "http://127.0.0.1"]), 1, /via/);
  const login = await cli.run([
    "config",
    "set",
    "upstreams.anthropic",
    "http://a:hunter2@127.0.0.1",
  ]);
  assertOneLine(login, 2, /URL/);
  assert.doesNotMatch(login.stderr, /hunter2/);
  assert.deepEqual([...Deno.readDirSync(cli.dir)], []);
});

Deno.test("the environment beats the file, and each value names its source", async () => {
  using cli = new Cli();
  const path = cli.write(
    "home/config.json",
    '{"think": {"mode": "record"}, "store.budget": "5MB"}',
  );
  const env = { CAVEMAN_MODE: "Compress", CAVEMAN_UPSTREAM_ANTHROPIC: "http://127.0.0.1:9" };
  assert.partialDeepStrictEqual(await cli.json(["config", "list"], { env }), {
    "think.mode": { value: "compress", source: "CAVEMAN_MODE" },
    "think.exclude": { value: [], source: "default" },
    "store.budget": { value: 5e6, source: path },
    "upstreams.anthropic": { value: "http://127.0.0.1:9", source: "CAVEMAN_UPSTREAM_ANTHROPIC" },
  });
  assertOneLine(await cli.run(["config"], { env: { CAVEMAN_MODE: "x" } }), 1, /CAVEMAN_MODE: /);
});

Deno.test("a project turns things off, also from a folder below it", async () => {
  using cli = new Cli();
  cli.write("home/config.json", '{"think": {"exclude": ["Read"]}}');
  const source = cli.write(".caveman.json", '{"think": {"mode": "record", "exclude": ["make*"]}}');
  cli.write("src/file", "");
  const values = await cli.json(["config"], { cwd: `${cli.dir}/src` });
  assert.deepEqual(values["think.mode"], { value: "record", source });
  assert.deepEqual(values["think.exclude"].value, ["Read", "make*"]);
});

Deno.test("a project cannot turn things on or redirect traffic", async () => {
  using cli = new Cli();
  cli.write("home/config.json", '{"think": {"mode": "record", "exclude": ["Read"]}}');
  const before = await cli.run(["config"]);
  cli.write(
    ".caveman.json",
    JSON.stringify({
      think: { mode: "compress", exclude: [] },
      store: { budget: 1 },
      upstreams: { anthropic: "http://127.0.0.1:9" },
    }),
  );
  const after = await cli.run(["config"]);
  assert.equal(after.stdout, before.stdout);
  assert.match(after.stderr, /upstreams\.anthropic" is ignored/);
});

Deno.test("a config with a BOM and CRLF, or an empty one, is read as usual", async () => {
  using cli = new Cli();
  cli.write("home/config.json", '\uFEFF{\r\n  "think": {"mode": "record"}\r\n}\r\n');
  assert.equal((await cli.run(["config", "get", "think.mode"])).stdout, "record\n");
  cli.write("home/config.json", "\n");
  assert.equal((await cli.run(["config", "get", "think.mode"])).stdout, "compress\n");
});

Deno.test("a broken config gets its file and place, and is never overwritten", async () => {
  using cli = new Cli();
  const broken = '{\r\n  "think": {\r\n    "mode": record\r\n  }\r\n}';
  const path = cli.write("home/config.json", broken);
  for (const args of [["config"], ["config", "set", "think.mode", "record"]]) {
    assertOneLine(await cli.run(args), 1, /config\.json:3:13: not valid JSON.*Fix it/);
  }
  assert.equal(await Deno.readTextFile(path), broken);
});

Deno.test("a bad value is named, and config set repairs it", async () => {
  using cli = new Cli();
  cli.write("home/config.json", '{"think": {"mode": "fast"}}');
  assertOneLine(await cli.run(["config"]), 1, /config\.json: think\.mode must be compress or/);
  await cli.run(["config", "set", "think.mode", "record"]);
  assert.equal(await cli.json(["config", "get", "think.mode"]), "record");
});

Deno.test("a linked config stays a link", { ignore: !posix }, async () => {
  using cli = new Cli();
  const target = cli.write("dotfiles/caveman.json", "{}");
  await Deno.mkdir(cli.home);
  await Deno.symlink(target, `${cli.home}/config.json`);
  await cli.run(["config", "set", "think.mode", "record"]);
  assert.deepEqual(JSON.parse(await Deno.readTextFile(target)), { think: { mode: "record" } });
});

Deno.test(
  "the home is closed to others, whether new or found open",
  { ignore: !posix },
  async () => {
    using cli = new Cli();
    const mode = (path) => Deno.statSync(path).mode & 0o777;
    await cli.run(["config", "set", "think.mode", "record"]);
    assert.deepEqual([mode(cli.home), mode(`${cli.home}/config.json`)], [0o700, 0o600]);
    await Deno.chmod(cli.home, 0o777);
    await cli.run(["config"]);
    assert.equal(mode(cli.home), 0o700);
  },
);

Deno.test("a home has one name, however it is spelled", async () => {
  using cli = new Cli();
  const home = `${cli.dir}/.caveman`;
  const spellings = ["", home, `${home}/`, `${home}/../.caveman`, ".caveman", "~/.caveman"];
  // The first run makes the home, and the others find it.
  for (const CAVEMAN_HOME of [home, ...spellings]) {
    const env = { CAVEMAN_HOME, HOME: cli.dir, DENO_DIR };
    assert.equal((await cli.json(["status"], { env })).home, home, CAVEMAN_HOME);
  }
});

Deno.test("a home that cannot be made gets one line", async () => {
  using cli = new Cli();
  cli.write("home", "a file");
  assertOneLine(await cli.run(["config"]), 1, /Set CAVEMAN_HOME/);
});

Deno.test("every setting and its variable is documented", async () => {
  const docs = await Deno.readTextFile(`${ROOT}/docs/configuration.md`);
  for (const { key, variable } of Object.values(SETTINGS)) {
    assert.ok(docs.includes(`\`${key}\``) && docs.includes(`\`${variable}\``), key);
  }
});
