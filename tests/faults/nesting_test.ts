import assert from "node:assert/strict";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { shell } from "../support/samples.ts";
import { HANDLE, logTurn, Rig } from "./rig.ts";

const DEPTH = 100_000;
const nested = (open, close) => `${open.repeat(DEPTH)}1${close.repeat(DEPTH)}`;
const ARRAYS = nested("[", "]");
/** The runtime writes objects with numeric keys by recursion. */
const OBJECTS = nested('{"0":', "}");

/** A request with `json` in place of the string "HERE", also inside encoded arguments. */
function bodyOf(dialect, turns, json) {
  return JSON.stringify(dialect.request(turns, TOOLS))
    .replaceAll('\\"HERE\\"', () => JSON.stringify(json).slice(1, -1))
    .replaceAll('"HERE"', () => json);
}

Deno.test("whatever one call or result holds, the others keep and get their views", async (t) => {
  await using rig = new Rig();
  const gateway = await rig.gateway();
  const input = (input) => ({ ...logTurn(2), input });
  const cases = {
    "a deep command": [input({ command: "HERE" }), ARRAYS],
    "a deep pattern": [input({ pattern: "HERE" }), ARRAYS],
    "a deep argument": [input({ command: "./serve", options: "HERE" }), OBJECTS],
    "a deep input": [input("HERE"), OBJECTS],
    "a deep result": [shell("./serve", "HERE"), ARRAYS],
    "deep JSON as a result's text": [shell("./serve", "HERE"), `"${ARRAYS}"`],
    "a command that has no text form": [input({ command: "HERE" }), '[{"toString":0}]'],
    "a pattern that has no text form": [input({ pattern: "HERE" }), '{"toString":0}'],
    "a bad escape in an argument": [input({ command: "HERE" }), '"\\x"'],
    "a bad escape in a name": [{ ...logTurn(2), name: "HERE" }, '"\\x"'],
    "a bad escape in a result": [shell("./serve", "HERE"), '"\\x"'],
    "a raw tab in a result": [shell("./serve", "HERE"), '"\t"'],
  };
  // The other dialects wrap one of these.
  const dialects = DIALECTS.filter(({ name }) => !/vertex|anthropic-bedrock|assist/.test(name));
  for (const [name, [odd, json]] of Object.entries(cases)) {
    await t.step(name, async () => {
      for (const dialect of dialects) {
        const turns = [{ ...logTurn(1), id: name + dialect.name }, odd, logTurn(3)];
        const [first, second, third] = await Array.fromAsync([1, 2, 3], async (length) => {
          const body = bodyOf(dialect, turns.slice(0, length), json);
          return (await gateway.post(body, { dialect })).text();
        });
        const view = JSON.stringify(dialect.results(JSON.parse(first))[0]);
        assert.match(view, HANDLE);
        assert(second.includes(view) && third.includes(view), `${dialect.name}: a view was lost`);
        assert(third.includes(json) || third.includes(JSON.stringify(json).slice(1, -1)));
        assert(!third.includes(JSON.stringify(turns[2].text)), `${dialect.name}: no new view`);
      }
    });
  }
});

Deno.test("deep JSON in place of any value of a request is relayed, both ways", async () => {
  await using rig = new Rig();
  const gateway = await rig.gateway();
  for (const dialect of DIALECTS.filter(({ name }) => /messages|responses|generate/.test(name))) {
    const request = { ...dialect.request([shell("ls", "a")], TOOLS.slice(1)), ...dialect.reply };
    for (let place = 0;; place++) {
      let count = 0;
      const marked = JSON.stringify(request, (_, value) => count++ === place ? "HERE" : value);
      if (count <= place) break;
      const body = marked.replace('"HERE"', ARRAYS);
      assert(await (await gateway.post(body, { dialect })).text() === body, marked);
    }
  }
});

Deno.test("commands and hooks give deep JSON back, ignore it or refuse it in one line", async () => {
  await using rig = new Rig();
  const event = `{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash",
    "tool_input":{"command":${ARRAYS}},"tool_response":{"stdout":"a","more":${OBJECTS}}}`;
  const [compressed, hook, toon] = await Promise.all([
    rig.run(["tools", "compress"], OBJECTS),
    rig.run(["hook", "post-tool"], event),
    rig.run(["tools", "toon", "encode"], OBJECTS),
  ]);
  await rig.assertNothingLost([{ text: OBJECTS }], [compressed.stdout]);
  assert.deepEqual([hook.code, hook.stdout], [0, ""]);
  assert.match(toon.stderr, /^caveman: .*nest.*\n$/);
  assert.deepEqual([toon.code, toon.stdout], [1, ""]);
});

Deno.test("the MCP server answers deep arguments, and goes on", async () => {
  await using rig = new Rig();
  const turn = logTurn(1);
  const [wrong, deep, toon, next] = await rig.mcp([
    ["retrieve", `{"handle":${OBJECTS}}`],
    ["compress", JSON.stringify({ text: ARRAYS })],
    ["toon_encode", JSON.stringify({ text: ARRAYS })],
    ["compress", JSON.stringify({ text: turn.text })],
  ]);
  assert(wrong.isError && /handle/.test(wrong.text), wrong.text);
  assert(toon.isError && /nest/.test(toon.text), toon.text);
  assert.match(next.text, HANDLE);
  await rig.assertNothingLost([{ text: ARRAYS }, turn], [deep.text, next.text]);
});
