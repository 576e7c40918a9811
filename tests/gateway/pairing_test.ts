import assert from "node:assert/strict";
import { dialectNamed, DIALECTS } from "../support/dialects.ts";
import { testGateway, TOOLS } from "../support/gateway.ts";
import { serviceLog, shell, sourceLines } from "../support/samples.ts";

const log = shell("./serve", serviceLog());
/** Only its call tells that this is a file, which may not be elided. */
const file = shell(
  "cat flags.json",
  JSON.stringify(Array.from({ length: 300 }, (_, id) => ({ id, on: true })), null, 2),
);
const source = sourceLines("a").join("\n");
const [read, reread] = ["cat a.ts", "sed -n 1,70p a.ts"].map((command) => shell(command, source));
const isPointer = (view) => view.length < source.length / 3 && view.includes("cat a.ts");

const clearing = { context_management: { edits: [{ type: "clear_tool_uses_20250919" }] } };
/** Fields with which the provider holds the history, or may drop some of it. */
const FORGETFUL = {
  "anthropic-messages": [clearing, { thread: { type: "continue", previous_message_id: "m" } }],
  "anthropic-vertex": [clearing],
  "anthropic-bedrock": [clearing],
  "openai-chat": [{ transforms: ["middle-out"] }],
  "openai-responses": [
    { previous_response_id: "resp_1" },
    { conversation: "conv_1" },
    { conversation: { id: "conv_1" } },
    { truncation: "auto" },
  ],
  "gemini-generatecontent": [{ cachedContent: "c/1" }, { cached_content: "c/1" }],
  "gemini-code-assist": [{ cachedContent: "c/1" }],
  "bedrock-converse": [{ additionalModelRequestFields: clearing }],
};

/** Sends a conversation after `change` has had its body, and returns the results that arrived. */
async function sendChanged(dialect, turns, change) {
  await using gateway = testGateway({ dialect });
  const body = dialect.request(turns, TOOLS);
  change(body.request ?? body);
  return dialect.results(JSON.parse((await gateway.relay(JSON.stringify(body))).text));
}

for (const dialect of DIALECTS) {
  const test = (name, fn) => Deno.test(`${dialect.name}: ${name}`, fn);

  test("lines that the model has seen become a pointer to their call", async () => {
    await using gateway = testGateway({ dialect });
    const [before] = await gateway.send([read]);
    const [first, second] = await gateway.send([read, reread]);
    assert.equal(first, before);
    assert(isPointer(second), second);
  });

  test("parallel results find their calls, in whatever order they come", async () => {
    await using gateway = testGateway({ dialect });
    const [whole, view] = await gateway.send([Object.assign([log, file], { isReversed: true })]);
    assert.equal(whole, file.text);
    assert.match(view, /ccr_/);
  });

  for (const [ids, id] of [["reused", "call_0"], ["missing", undefined], ["empty", ""]]) {
    test(`with ${ids} ids, results pair with calls in order`, async () => {
      await using gateway = testGateway({ dialect });
      const other = shell("./serve 2", serviceLog(2));
      const turns = [[log, file], [{ ...file, text: file.text.replaceAll('"on"', '"up"') }, other]]
        .map((calls) => calls.map((call) => ({ ...call, id })));
      const before = await gateway.send(turns.slice(0, 1));
      const after = await gateway.send(turns);
      assert.deepEqual(after.slice(0, 2), before);
      assert.deepEqual(after.map((view) => view.includes("ccr_")), [true, false, false, true]);
    });
  }

  test("where the provider may forget, results are shortened without pointers", async () => {
    for (const fields of FORGETFUL[dialect.name]) {
      const change = (body) => Object.assign(body, fields);
      const [, again, view] = await sendChanged(dialect, [read, [reread, log]], change);
      assert.equal(again, source);
      assert.match(view, /ccr_/);
    }
  });
}

const inBlock = ({ messages }) =>
  messages.at(-2).content.unshift({ type: "compaction", content: "A summary." });
const asItem = (item) => ({ input }) => input.splice(-3, 0, item);
for (
  const [name, how, compact] of [
    ["anthropic-messages", "block", inBlock],
    ["anthropic-vertex", "block", inBlock],
    ["anthropic-bedrock", "block", inBlock],
    ["openai-responses", "item", asItem({ type: "compaction", encrypted_content: "sealed" })],
    ["openai-responses", "reference", asItem({ type: "item_reference", id: "cmp_1" })],
  ]
) {
  Deno.test(`${name}: nothing points to before a compaction ${how}`, async () => {
    const dialect = dialectNamed(name);
    assert(isPointer((await sendChanged(dialect, [read, reread], () => {}))[1]));
    assert.equal((await sendChanged(dialect, [read, reread], compact))[1], source);
  });
}

const gemini = dialectNamed("gemini-generatecontent");

Deno.test("without ids, Gemini's results pair by name before order", async () => {
  const calls = [log, { name: "read_file", input: { file_path: "flags.json" }, text: file.text }];
  const turn = Object.assign(calls.map((call) => ({ ...call, id: undefined })), {
    isReversed: true,
  });
  const views = await sendChanged(gemini, [turn], () => {});
  assert.deepEqual(views.map((view) => view.includes("ccr_")), [false, true]);
});

Deno.test("a result whose id the agent made up still finds its call", async () => {
  const views = await sendChanged(gemini, [[file, log]], ({ contents }) => {
    for (const { functionCall } of contents[1].parts) delete functionCall.id;
  });
  assert.deepEqual(views.map((view) => view.includes("ccr_")), [false, true]);
});

Deno.test("a result without text still takes its place in the order", async () => {
  const turn = [{ ...log, text: { rows: 3 } }, file, log].map((call) => ({ ...call, id: "" }));
  const [object, whole, view] = await sendChanged(gemini, [turn], () => {});
  assert.deepEqual([object, whole], [{ rows: 3 }, file.text]);
  assert.match(view, /ccr_/);
});
