import assert from "node:assert/strict";
import { Engine } from "../../../mod.ts";
import { ODD_LINE, play, serviceLog, shell } from "../../support/samples.ts";

const log = serviceLog();
const json = JSON.stringify(Array.from({ length: 300 }, (_, id) => ({ id, state: "ok" })), null, 2);
const viewOf = async (turn, options) => (await play(new Engine(options), [turn]))[0];

Deno.test("whatever might be a file read keeps every line", async () => {
  const commands = [
    "cat data.json",
    "cd app && npm run build; sed -n 1,900p data.json",
    "make\nhead -n 2000 data.json",
    "bash -lc 'cat data.json'",
    "ssh box /bin/cat data.json",
    "ls *.json | xargs cat",
    'echo "$(<data.json)"',
    "git -C app show HEAD:data.json",
    "jq . data.json",
    "python3 -c \"print(open('data.json').read())\"",
    "python3 - <<EOF\nprint(1)\nEOF",
    "Get-Content data.json",
    "cat app.log data.json",
  ];
  for (const command of commands) assert.equal(await viewOf(shell(command, json)), json, command);
  for (
    const [name, input] of [["Read", { file_path: "a.json" }], ["mcp__hub__get_file_contents", {
      ref: "x",
    }]]
  ) {
    assert.equal(await viewOf({ name, input, text: json }), json, name);
  }
});

Deno.test("the same text is elided when a program printed it", async () => {
  for (const command of ["curl -s localhost:3000/items", "cd app && ./report --all 2>&1"]) {
    assert.match(await viewOf(shell(command, json)), /ccr_/, command);
  }
});

Deno.test("output that the agent has filtered keeps every fact", async () => {
  for (const command of ["curl -s localhost | jq .items", "gh api items --jq .items"]) {
    const view = await viewOf(shell(command, json));
    assert.equal(view.match(/\bok\b/g).length, 300, command);
  }
  assert.equal((await viewOf(shell("./serve | tail -400", log))).match(/orders/g).length, 399);
});

Deno.test("a log is elided even when it is read from a file", async () => {
  for (
    const turn of [shell("cat build/app.log", log), {
      name: "read",
      input: { path: "app.log" },
      text: log,
    }, {
      name: "Read",
      input: { file_path: "app.log" },
      text: log.split("\n").map((line, i) => `${i + 1}\t${line}`).join("\n"),
    }]
  ) {
    assert((await viewOf(turn)).length < log.length / 10);
  }
  assert.equal(await viewOf(shell("cat app.log", json)), json);
});

Deno.test("a small result is not elided", async () => {
  assert.equal((await viewOf(shell("./serve", serviceLog(1, 12)))).match(/orders/g).length, 11);
});

Deno.test("an agent's exit code and reminder stay, and gaps count lines of the whole result", async () => {
  const reminder = "\n\n<system-reminder>\nMind the plan.\n</system-reminder>";
  const text = `Exit code 3\n${log}${reminder}`;
  const view = await viewOf(shell("./serve", text));
  assert(view.includes("\nExit code 3\n") && view.endsWith(reminder));
  const [, last, next] = view.match(/^\[lines \d+-(\d+).*\n(.*)/m);
  assert.equal(text.split("\n")[Number(last)], next);
});

Deno.test("output inside a JSON envelope is shortened, and retrieved by line", async () => {
  await using engine = new Engine();
  const text = JSON.stringify({ chunk_id: "a1", exit_code: 2, output: log });
  const [view] = await play(engine, [shell("./serve", text)]);
  assert(
    view.includes('"exit_code":2') && view.includes(ODD_LINE) && view.length < log.length / 10,
  );
  assert.equal(await engine.retrieve(view), text);
  assert.equal(await engine.retrieve(view, { lines: [2, 2] }), `2: ${log.split("\n")[0]}\n`);
});

Deno.test("an excluded tool or command is left alone", async () => {
  for (const pattern of ["bash", "./serve *", "*SERVE*-*l"]) {
    assert.equal(await viewOf(shell("./serve --all", log), { exclude: [pattern] }), log);
  }
});

Deno.test("a result without its call is elided only if it is a log, and not once retrieved", async () => {
  await using engine = new Engine();
  const alone = async (...texts) => {
    const slots = texts.map((text) => ({
      source: [text],
      size: text.length,
      isLatest: true,
      turn: 0,
      part: 0,
      read: () => ({ text }),
    }));
    const { outcomes } = await engine.views(slots, { canRetrieve: true, mayForget: true });
    return outcomes.at(-1).view?.text;
  };
  const view = await alone(log);
  assert(view.length < log.length / 10);
  assert.equal(await alone(json), undefined);
  assert.equal(await alone("first", await engine.retrieveForModel(view)), undefined);
  assert.equal(await alone(await engine.retrieveForModel(view, { lines: [1, 300] })), undefined);
});

Deno.test("a file that lists paths is not regrouped, even in a chain with a listing", async () => {
  const paths = ["one", "two", "three", "four"].map((name) =>
    `packages/server/generated/${name}.ts`
  ).join("\n");
  for (
    const command of ["cat tree.txt", "cat .gitignore; ls", "git status -s && sed -n 1,9p list"]
  ) {
    assert.equal(await viewOf(shell(command, paths)), paths, command);
  }
  assert.notEqual(await viewOf(shell("find packages -type f | head", paths)), paths);
});
