import assert from "node:assert/strict";
import { join } from "node:path";
import { assertOneLine, Cli } from "../support/cli.ts";

const FILLER = "It is really rather important to remember, and/or to note, e.g. that ";
const memory = (filler = "") =>
  `---
paths: lib
---
# Rules

${filler}tests live in src/__tests__/unit.ts → run \`make test\`. See [the guide](https://example.com/g).

Build
-----

- ${filler}**config.yaml** wins. Read @docs/more.md.

\`\`\`sh
# not a heading
make  all
\`\`\`
`;
const rewrite = (cli, file, stdin) => cli.run(["tools", "rewrite", file], { stdin });

Deno.test("a shorter memory file keeps its link, mode and line ends, and its original", {
  ignore: Deno.build.os === "windows",
}, async () => {
  using cli = new Cli();
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const target = cli.write("real/AGENTS.md", saved(memory(FILLER)));
  const link = join(cli.dir, "CLAUDE.md");
  Deno.chmodSync(target, 0o664);
  Deno.symlinkSync(target, link);
  const draft = memory().replace("**config.yaml**", "`config.yaml`");
  const { stdout, stderr } = await rewrite(cli, link, draft);
  assert.deepEqual(Deno.readFileSync(target), new TextEncoder().encode(saved(draft)), stderr);
  assert.ok(Deno.lstatSync(link).isSymlink);
  assert.equal(Deno.statSync(target).mode! & 0o777, 0o664);
  assert.equal([...Deno.readDirSync(join(target, ".."))].length, 1);
  assert.equal((await cli.run(["tools", "retrieve", stdout])).stdout, saved(memory(FILLER)));
});

Deno.test("a draft that loses something is refused by name, and the file stays", async () => {
  using cli = new Cli();
  const file = cli.write("CLAUDE.md", memory(FILLER));
  for (
    const [from, to, says] of [
      ["paths: lib", "paths: x", /front matter/],
      ["# Rules", "Rules", /heading "# Rules"/],
      ["Build\n-----", "", /heading "## Build"/],
      ["make  all", "make all", /code "# not a heading/],
      ["`make test`", "it", /code "make test"/],
      ["example.com/g", "example.com", /link "https:..example.com.g"/],
      ["src/__tests__/unit.ts", "src/tests/unit.ts", /path "src.__tests__.unit.ts"/],
      ["config.yaml", "config", /path "config.yaml"/],
      ["@docs", "docs", /path "@docs.more.md"/],
      [/[^]+/, " ", /empty/],
      ["wins", FILLER.repeat(3), /no shorter/],
    ] as const
  ) assertOneLine(await rewrite(cli, file, memory().replace(from, to)), 1, says);
  assert.equal(Deno.readTextFileSync(file), memory(FILLER));
});

Deno.test("a memory file is not replaced unless its original is stored", async () => {
  using cli = new Cli();
  const file = cli.write("CLAUDE.md", memory(FILLER));
  const env = { CAVEMAN_STORE_BUDGET: "1" };
  assertOneLine(await cli.run(["tools", "rewrite", file], { stdin: memory(), env }), 1, /full/);
  assert.equal(Deno.readTextFileSync(file), memory(FILLER));
});
