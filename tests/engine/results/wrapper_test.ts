import assert from "node:assert/strict";
import { Engine } from "../../../mod.ts";
import { ODD_LINE, play, serviceLog, shell, sourceLines } from "../../support/samples.ts";

const log = serviceLog();
const WARNING = "Warning: truncated output (original token count: 9)\nTotal output lines: 1\n\n";

async function assertShortened(text) {
  await using engine = new Engine();
  const [view] = await play(engine, [shell("./serve", text)]);
  assert.ok(view.length < log.length / 10, view.slice(0, 300));
  assert.ok(view.includes('"exit_code":2') && view.includes(ODD_LINE));
  assert.equal(await engine.retrieve(view), text);
  return view;
}

Deno.test("an envelope that the agent has cut is shortened, even if the cut splits an escape", async () => {
  const json = JSON.stringify({ chunk_id: "a1", exit_code: 2, output: `a "b" c\n${log}` });
  for (let at = json.indexOf("a \\"); at <= json.indexOf(" c") + 4; at++) {
    const text = `${WARNING}${json.slice(0, at)}…5 tokens truncated…${json.slice(at)}`;
    assert.ok((await assertShortened(text)).startsWith(WARNING));
  }
});

Deno.test("an envelope in a settled promise is shortened, and keeps its number", async () => {
  const value = { chunk_id: "a1", exit_code: 2, output: log };
  assert.match(
    await assertShortened(JSON.stringify({ i: 3, status: "fulfilled", value })),
    /"i":3/,
  );
});

Deno.test("the notice that a read is partial stays when the read is repeated", async () => {
  const notice = "\nIMPORTANT: The file content has been truncated.\n" +
    "Status: Showing lines 1-70 of 90 total lines.\nAction: To read more, use start_line: 71.\n\n" +
    "--- FILE CONTENT (truncated) ---\n";
  const text = notice + sourceLines("bill").join("\n");
  const read = { name: "read_file", input: { file_path: "a.js" }, text };
  const [, again] = await play(new Engine(), [read, read]);
  assert.ok(again.startsWith(notice) && again.length < text.length / 2, again);
});

Deno.test("a reminder before a read stays, and one that data only quotes is data", async () => {
  const reminder = "<system-reminder>Showing lines 1-70 of 90.</system-reminder>\n\n";
  const text = reminder + sourceLines("bill").map((line, i) => `${i + 1}\t${line}`).join("\n");
  const [read, quoting] = await play(new Engine(), [
    { name: "Read", input: { file_path: "a.js" }, text },
    shell("./serve", `saw "<system-reminder>" in a request\n${log}`),
  ]);
  assert.ok(read.startsWith(`${reminder}1\t`) && !read.includes("\n2\t"), read);
  assert.ok(quoting.length < log.length / 10, quoting);
});

Deno.test("a leading reminder keeps the lines that would elsewhere be boilerplate", async () => {
  const reminder = "<system-reminder>\nCommand: make deploy\nOutput:\n</system-reminder>\n";
  const [view] = await play(new Engine(), [{
    name: "mcp__ci__run",
    input: {},
    text: reminder + log,
  }]);
  assert.ok(view.startsWith(reminder) && view.length < log.length / 10, view);
});
