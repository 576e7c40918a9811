import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { PROTOCOLS } from "../../gateway/protocols/registry.ts";
import { Json } from "../../gateway/json.ts";
import { base64, dialectNamed } from "../support/dialects.ts";
import { testGateway, TOOLS } from "../support/gateway.ts";
import { ODD_LINE, serviceLog, shell } from "../support/samples.ts";

const LOG = serviceLog();
const FILE = JSON.stringify(Array.from({ length: 300 }, (_, id) => ({ id, on: true })), null, 2);
const RETRIEVE = { type: "function", name: "caveman_retrieve" };
const request = (name, command, text) => dialectNamed(name).request([shell(command, text)], TOOLS);
const responses = (...input) => ({ tools: [RETRIEVE], input });
const call = (cmd, more) => (
  { type: "function_call", call_id: "c", name: "sh", arguments: JSON.stringify({ cmd }), ...more }
);
const output = (output, more) => ({ type: "function_call_output", call_id: "c", output, ...more });
const image = { type: "input_image", image_url: "data:image/png;base64,AAAA" };
const update = (tools) => ({ type: "configuration_update", tools });
const snakeCase = (body) =>
  JSON.parse(
    JSON.stringify(body).replace(/"function([A-Z])/g, (_, c) => `"function_${c.toLowerCase()}`),
  );
const withChange = (block) => (command, text) => {
  const body = request("anthropic-messages", command, text);
  if (block.type === "tool_addition") body.tools.pop();
  body.messages.splice(1, 0, { role: "system", content: [block] });
  return body;
};

/** Ways to spell one command and its text: the dialect, what is special, the body, and a path. */
const SHAPES = [
  [
    "anthropic-messages",
    "a tool added on the way",
    withChange({
      type: "tool_addition",
      tool: { type: "tool_definition", definition: { name: TOOLS[1] } },
    }),
  ],
  ["openai-chat", "legacy functions", (command, content) => ({
    functions: [RETRIEVE],
    messages: [
      { role: "assistant", function_call: { name: "sh", arguments: JSON.stringify({ command }) } },
      { role: "function", name: "sh", content },
    ],
  })],
  ["openai-chat", "custom tools", (input, content) => ({
    tools: [{ type: "custom", custom: RETRIEVE }],
    messages: [
      { role: "assistant", tool_calls: [{ id: "c", custom: { name: "bash", input } }] },
      { role: "tool", tool_call_id: "c", content },
    ],
  })],
  ["openai-responses", "Codex's code mode", (cmd, text) => ({
    input: [
      {
        type: "additional_tools",
        role: "developer",
        tools: [{ type: "namespace", name: "mcp__caveman", tools: [RETRIEVE] }],
      },
      {
        type: "custom_tool_call",
        call_id: "c",
        name: "exec",
        input: `text((await tools.exec_command({cmd:"${cmd}"})).output)`,
      },
      output([
        { type: "input_text", text: "Script completed\nWall time 0.1 seconds\nOutput:\n" },
        image,
        { type: "input_text", text, prompt_cache_breakpoint: { mode: "explicit" } },
      ], { type: "custom_tool_call_output" }),
    ],
  })],
  ["openai-responses", "the shell tool", (command, stdout) =>
    responses(
      { type: "shell_call", call_id: "c", action: { commands: [command] } },
      output([{ stdout, stderr: "", outcome: { type: "timeout" } }], { type: "shell_call_output" }),
    )],
  ["openai-responses", "the local shell", (command, output) =>
    responses(
      { type: "local_shell_call", call_id: "c", action: { command: ["bash", "-lc", command] } },
      { type: "local_shell_call_output", id: "c", output },
    )],
  ["openai-responses", "a tool found by search", (cmd, text) => ({
    input: [{ type: "tool_search_output", tools: [RETRIEVE] }, call(cmd), output(text)],
  })],
  ["openai-responses", "a tool added on the way", (cmd, text) => ({
    input: [update({ add: [{ definition: RETRIEVE }] }), call(cmd), output(text)],
  })],
  [
    "openai-responses",
    "a compaction request",
    (cmd, text) => responses(call(cmd), output(text), { type: "compaction_trigger" }),
    "/openai/v1/responses/compact",
  ],
  [
    "gemini-generatecontent",
    "snake case",
    (...turn) => snakeCase(request("gemini-generatecontent", ...turn)),
  ],
  [
    "gemini-generatecontent",
    "a nested request",
    (...turn) => ({ generateContentRequest: request("gemini-generatecontent", ...turn) }),
    "/v1beta/models/m:countTokens",
  ],
  ["gemini-generatecontent", "an error, and values in place of lists", (command, error) => ({
    tools: { functionDeclarations: RETRIEVE },
    contents: [
      { role: "model", parts: { functionCall: { name: "sh", args: { command } } } },
      { role: "user", parts: { functionResponse: { name: "sh", response: { error } } } },
    ],
  })],
  [
    "bedrock-converse",
    "token counting",
    (...turn) => ({ input: { converse: request("bedrock-converse", ...turn) } }),
    "/model/m/count-tokens",
  ],
];

for (const [name, what, spell, path] of SHAPES) {
  Deno.test(`${name}: with ${what}, a log is shortened, and nothing else changes`, async () => {
    await using gateway = testGateway({ dialect: dialectNamed(name) });
    const relay = async (body) => (await gateway.relay(JSON.stringify(body), { path })).text;
    const sent = await relay(spell("./serve", LOG));
    let view;
    JSON.parse(sent, (_, value) => value?.includes?.(ODD_LINE) ? view = value : value);
    assert.match(view, /ccr_/);
    assert.equal(sent, JSON.stringify(spell("./serve", view)));
    const read = spell("cat flags.json", FILE);
    assert.equal(await relay(read), JSON.stringify(read));
  });
}

const caller = { type: "program", caller_id: "p" };
const changed = (name, change) => {
  const body = request(name, "./serve", LOG);
  change(body.messages);
  return body;
};
const UNTOUCHED = [
  ["openai-responses", "a program will parse", responses(call("./serve", { caller }), output(LOG))],
  ["openai-responses", "says that a program will parse it", responses(output(LOG, { caller }))],
  ["openai-responses", "the provider produced", responses({ type: "mcp_call", output: LOG })],
  ...[{ remove: [RETRIEVE] }, { replace: [] }].map((tools) => [
    "openai-responses",
    `follows the retrieve tool's withdrawal by ${Object.keys(tools)}`,
    responses(update(tools), call("./serve"), output(LOG)),
  ]),
  [
    "anthropic-messages",
    "follows the retrieve tool's withdrawal",
    withChange({ type: "tool_removal", tool: { type: "tool_reference", name: TOOLS[1] } })(
      "./serve",
      LOG,
    ),
  ],
  [
    "anthropic-messages",
    "a program will parse",
    changed("anthropic-messages", ([, turn]) => {
      turn.content[1].caller = { type: "code_execution_20260120", tool_id: "srvtoolu_1" };
    }),
  ],
  [
    "bedrock-converse",
    "the provider produced",
    changed("bedrock-converse", (messages) => {
      messages[1].content.push(...messages.pop().content);
    }),
  ],
];

for (const [name, what, body] of UNTOUCHED) {
  Deno.test(`${name}: nothing is left out of a result that ${what}`, async () => {
    await using gateway = testGateway({ dialect: dialectNamed(name) });
    assert.doesNotMatch((await gateway.relay(JSON.stringify(body))).text, /ccr_/);
    assert.equal((await gateway.ledger.totals()).reasons["unreadable-body"], undefined);
  });
}

Deno.test("a call whose arguments are not JSON keeps its request readable", async () => {
  await using gateway = testGateway({ dialect: dialectNamed("openai-responses") });
  const body = responses(call("", { arguments: '{"cmd": "./ser' }), output(LOG));
  assert.match((await gateway.relay(JSON.stringify(body))).text, /ccr_/);
});

Deno.test("Bedrock counts the same views inside its base64 body, and is not billed", async () => {
  await using gateway = testGateway({ dialect: dialectNamed("anthropic-bedrock") });
  const body = request("anthropic-bedrock", "./serve é", LOG);
  const counting = JSON.stringify({ input: { invokeModel: { body: base64(body) } } });
  const { text } = await gateway.relay(counting, { path: "/model/m/count-tokens" });
  const counted = Buffer.from(JSON.parse(text).input.invokeModel.body, "base64").toString();
  assert.match(counted, /ccr_/);
  assert.equal(counted, (await gateway.relay(JSON.stringify(body))).text);
  assert.equal((await gateway.ledger.totals()).requests, 1);
});

Deno.test("each path belongs to one protocol, and names its model", () => {
  const arn = "arn:aws:bedrock:us-east-1:1:application-inference-profile/x1";
  const vertex = "/v1/projects/p/locations/l/publishers";
  const body = Json.parse(Buffer.from("{}"));
  for (
    const [path, ...expected] of [
      ["/api/anthropic/v1/messages", "anthropic-messages", undefined],
      ["/openai/deployments/d/chat/completions", "openai-chat", undefined],
      ["/backend-api/codex/responses", "openai-responses", undefined],
      [`${vertex}/anthropic/models/claude@1:rawPredict`, "anthropic-vertex", "claude@1"],
      [`${vertex}/google/models/gemini-3:generateContent`, "gemini-generatecontent", "gemini-3"],
      [`/model/${encodeURIComponent(arn)}/invoke`, "anthropic-bedrock", arn],
      ["/model/amazon.nova-v1%3A0/converse", "bedrock-converse", "amazon.nova-v1:0"],
      ["/v1/threads/thread_1/messages"],
      ["/v1/messages/batches"],
      ["/v1/responses/resp_1/cancel"],
      ["/v1/chat/completions/chatcmpl-1"],
      ["/v1/completions"],
      ["/v1beta/models/m:batchGenerateContent"],
      ["/v1internal:loadCodeAssist"],
      [`${vertex}/mistralai/models/m:rawPredict`],
      ["/model/amazon.titan-embed-text-v2%3A0/invoke"],
    ]
  ) {
    const claims = PROTOCOLS.filter((protocol) => protocol.endpoint(path));
    assert.deepEqual(claims.flatMap((each) => [each.name, each.model(body, path)]), expected, path);
  }
});
