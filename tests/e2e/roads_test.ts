// The four ways to get Caveman.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Cli, noisyLog, ROOT } from "../support/cli.ts";
import { build, Customer } from "./roads/customer.ts";
import { mockJsr } from "./roads/jsr.ts";
import { tour } from "./roads/tour.ts";

const DENO = Deno.execPath();
/** What JSR takes in one version, and a dry run does not check. */
const JSR_MAX_BYTES = 20e6;

const LIBRARY_USER = `import { Engine, type View } from "jsr:@caveman/cli";
await using engine = new Engine();
const log = Deno.readTextFileSync("log.txt");
const view: View = await engine.compress(log);
// @ts-expect-error: a view's text is a string, so the types did arrive.
view.text satisfies number;
console.log(view.type, await engine.retrieve(view.handle!) === log);
`;

/** A user with an empty Deno cache, whose only registry is the mock. */
function userOf(jsr) {
  const user = new Customer();
  user.variables = { JSR_URL: jsr.url, DENO_DIR: join(user.dir, "deno") };
  return user;
}

Deno.test("the staged package", async (t) => {
  using scratch = new Cli();
  const stage = join(scratch.dir, "jsr");
  await build(DENO, ["task", "stage", stage], { cwd: ROOT });

  await t.step("passes deno publish --dry-run", async () => {
    assert.match(await build(DENO, ["publish", "--dry-run"], { cwd: stage }), /Dry run complete/);
    const sizes = readdirSync(stage, { recursive: true }).map((file) =>
      statSync(join(stage, file)).size
    );
    assert.ok(sizes.reduce((a, b) => a + b) < JSR_MAX_BYTES);
  });

  await t.step("runs from JSR, beside a package.json", async (t) => {
    await using jsr = mockJsr(stage);
    using user = userOf(jsr);
    user.write("project/package.json", '{"dependencies":{"zod":"1"}}');
    user.command = [DENO, "run", "-A", "--no-config", "--no-lock", "jsr:@caveman/cli"];
    await user.ok(["--version"]);
    const atFirst = jsr.fetched.length;
    await tour(t, user);
    assert.deepEqual(jsr.fetched.slice(atFirst), [], "the first run fetches everything");
    await user.ok(["status"], { command: [DENO, "run", "-A", "jsr:@caveman/cli"] });
  });

  await t.step("has no module that fails to load from a remote address", async () => {
    await using jsr = mockJsr(stage);
    using user = userOf(jsr);
    const imports = readdirSync(stage).filter((file) => /-\w{8}\.js$/.test(file))
      .map((file) => `import "${jsr.root}/${file}";`);
    const program = user.write("all.js", `${imports.join("")} console.log(${imports.length});`);
    assert.ok(Number(await user.ok(["run", "-A", program], { command: [DENO] })) > 0);
  });

  await t.step("installs from JSR", async () => {
    await using jsr = mockJsr(stage);
    using user = userOf(jsr);
    await user.ok(documented("jsr:"), { command: [DENO], env: { DENO_INSTALL_ROOT: user.dir } });
    Deno.symlinkSync(DENO, join(user.dir, "bin/deno"));
    const command = [join(user.dir, "bin/caveman")];
    assert.match(await user.ok(["tools", "compress"], { command, stdin: noisyLog() }), /ccr_/);
  });

  await t.step("is imported with its types, and without the CLI or the gateway", async () => {
    await using jsr = mockJsr(stage);
    using user = userOf(jsr);
    user.write("project/app.ts", LIBRARY_USER);
    user.write("project/log.txt", noisyLog());
    const run = ["run", "--check", "--allow-read=log.txt", "app.ts"];
    assert.equal(await user.ok(run, { command: [DENO] }), "log true\n");

    const having = (text, files) =>
      files.filter((file) => /\.js$/.test(file))
        .filter((file) => Deno.readTextFileSync(join(stage, file)).includes(text));
    for (const text of ["Deno.args", "Deno.serve("]) {
      assert.notDeepEqual(having(text, readdirSync(stage)), []);
      assert.deepEqual(having(text, jsr.fetched), []);
    }
  });

  // A placeholder stands for the runtime, so nothing is downloaded and the result cannot be run.
  await t.step("is embedded whole by deno compile, without -A", async () => {
    const binary = join(scratch.dir, "caveman");
    const args = ["run", "-A", "scripts/compile.ts", stage, "--output", binary];
    await build(DENO, args, { cwd: ROOT, env: { DENORT_BIN: "/usr/bin/true" } });
    const embedded = new TextDecoder().decode(Deno.readFileSync(binary));
    const unneeded = ["mod.js", "library.js"];
    const missing = readdirSync(stage)
      .filter((file) => /\.(js|txt)$/.test(file) && !unneeded.includes(file))
      .filter((file) => !embedded.includes(Deno.readTextFileSync(join(stage, file))));
    assert.deepEqual(missing, []);
    const permissions = JSON.parse(/"permissions":(\{"[^}]*\})/.exec(embedded)[1]);
    assert.deepEqual([permissions.allow_sys, permissions.allow_ffi], [["homedir"], null]);
  });
});

/** The arguments of the `deno install` in the manual that holds this text. */
function documented(text: string): string[] {
  const lines = Deno.readTextFileSync(join(ROOT, "docs/install.md")).replaceAll("\\\n", "")
    .split("\n");
  return lines.find((line) => line.startsWith("deno install") && line.includes(text))
    .split(/ +/).slice(1);
}

Deno.test("a fresh clone installs globally, and works from another folder", async (t) => {
  using user = new Customer();
  const [origin, clone] = [join(user.dir, "origin"), join(user.dir, "clone")];
  // Through a repository of its own, so that what is not yet committed is tested too.
  const git = ["-c", "user.name=test", "-c", "user.email=test@example.com", `--git-dir=${origin}`];
  await build("git", ["init", "--bare", origin]);
  for (const step of [["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]]) {
    await build("git", [...git, "--work-tree=.", ...step], { cwd: ROOT });
  }
  await build("git", ["clone", origin, clone]);
  await build(DENO, documented("main.ts"), { cwd: clone, env: { DENO_INSTALL_ROOT: user.dir } });

  Deno.symlinkSync(DENO, join(user.dir, "bin/deno"));
  user.write("project/package.json", "{}");
  user.command = [join(user.dir, "bin/caveman")];
  await t.step("the release's smoke test", async () => {
    await user.ok(["scripts/smoke.sh", ...user.command], { command: ["bash"], cwd: clone });
  });
  await tour(t, user);
});
