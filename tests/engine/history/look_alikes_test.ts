import assert from "node:assert/strict";
import { Engine } from "../../../mod.ts";
import { DIALECTS } from "../../support/dialects.ts";
import { testGateway, TOOLS } from "../../support/gateway.ts";
import { play, shell, sourceLines } from "../../support/samples.ts";

const last = async (...turns) => (await play(new Engine(), turns)).at(-1);
const times = (length, line) => Array.from({ length }, (_, i) => line(i)).join("\n");
const code = sourceLines("a"), text = code.join("\n");
const read = (file_path, lines, first = 1) => ({
  name: "Read",
  input: { file_path },
  text: times(lines.length, (i) => `${first + i}\t${lines[i]}`),
});
const pause = shell("true", "");

Deno.test("text that only looks like hits, paths or an agent's wrapper stays exact", async () => {
  const paths = times(40, (i) => `src/generated/api/client${i}.ts`);
  const config = JSON.stringify(Array.from({ length: 80 }, (_, id) => ({ id, on: true })), null, 2);
  const turns = [
    shell("ls migrations; grep -rn TODO src", times(30, (i) => `${i + 1}-step${i}.sql`)),
    shell("grep -v '^#' seasons.csv", times(30, (i) => `${2001 + i}-Q1,users,107`)),
    shell(
      "grep -r ERROR cron",
      times(6, (i) => `${10 + 2 * i}:00:00 ERROR backup failed: disk full`),
    ),
    shell(
      "cat expected.json",
      JSON.stringify({ output: text, exit_code: 0, wall_time_seconds: 1.5 }),
    ),
    shell(
      "cat run.txt",
      `Command: ./deploy.sh --env production --all\nExit code: 0\nOutput:\n${text}`,
    ),
    shell("cat expected.out", paths),
    shell("grep -v '^#' .prettierignore", paths),
    shell("git status -s && git show HEAD:.prettierignore", paths),
    shell(
      "gh api contents/Makefile --jq .content | base64 -d",
      times(20, (i) => `install -m 644 f${i} /opt/acme/billing/share/f${i}`),
    ),
    {
      name: "Task",
      input: {},
      text: times(9, (i) => `rm -rf /srv/work/acme/billing-service/build${i}`),
    },
    ...[
      "bash -lc 'less a.json'",
      "cmd /c type a.json",
      "sudo less a.json",
      "\\cat a.json",
      "gsed -n 1,500p a.json",
      "python3 -c'print(x)'",
    ]
      .map((command) => shell(command, config)),
  ];
  for (const turn of turns) assert.equal(await last(turn), turn.text, JSON.stringify(turn.input));
});

Deno.test("a file of one repeated line does not hold up the gateway", async () => {
  const zeros = times(40_000, () => "0.000");
  assert((await last(shell("cat a.csv", zeros), shell("cat b.csv", zeros))).startsWith("0.000\n"));
});

Deno.test("lines that agree only once their folder or start is taken out are not the same", async () => {
  for (
    const line of [
      (place, i) => `${"abcdefghijklmnop"[i]} wrote /srv/${place}/app/dist/part${i}.js`,
      (place, i) => `${place} cluster, zone two: node ${i} is ready to serve`,
    ]
  ) {
    const run = (place) => shell(`./build ${place} | tail -40`, times(16, (i) => line(place, i)));
    assert.doesNotMatch(await last(run("staging"), run("production")), /same as/);
  }
});

Deno.test("a pointer does not run from a diff's removed lines into its added ones", async () => {
  const signed = code.slice(0, 42).map((line, i) => `${i < 21 ? "-" : "+"}${line || "//"}`);
  const view = await last(
    shell("git diff", `@@ -1 +1 @@\n${signed.join("\n")}`),
    shell("cat b.ts", signed.map((line) => line.slice(1)).join("\n")),
  );
  assert.equal(view.match(/same as/g).length, 2);
});

Deno.test("the read after a failed edit goes whole, also after a search or a patch in a shell", async () => {
  const again = read("a.ts", code);
  const failed = { name: "Edit", input: { file_path: "a.ts" }, text: "No.", isError: true };
  assert.equal(
    await last(
      again,
      failed,
      shell("cd r && grep -n x a.ts", ""),
      shell("wc -l a.ts", "70"),
      again,
    ),
    again.text,
  );
  const patch = {
    name: "exec_command",
    input: { cmd: "apply_patch <<E\n*** Begin Patch\n*** Update File: a.ts\nE" },
    text: "Chunk ID: 1\nProcess exited with code 1\nOutput:\nThe lines differ.",
  };
  assert.equal(await last(shell("cat a.ts", text), patch, shell("sed -n 1,99p a.ts", text)), text);
});

Deno.test("a model retrieves a pointer's range by the numbers that it sees", async () => {
  await using engine = new Engine();
  const [, , view] = await play(engine, [
    read("a.ts", code),
    pause,
    read("a.ts", code.slice(29), 30),
  ]);
  assert.equal(
    await engine.retrieveForModel(view, { lines: [64, 65] }),
    `64\t${code[63]}\n65\t${code[64]}`,
  );
});

Deno.test("a call whose result had no text still counts in a pointer's ordinal", async () => {
  await using gateway = testGateway();
  const request = DIALECTS[0].request([
    shell("cat h.ts", ""),
    shell("cat h.ts", text),
    shell("cat g.ts", text),
  ], TOOLS);
  request.messages[2].content[0].content = [];
  assert.match((await gateway.relay(JSON.stringify(request))).text, /same as in `cat h\.ts` #2/);
});
