import assert from "node:assert/strict";
import { metered } from "../../gateway/meter.ts";
import { PROTOCOLS } from "../../gateway/protocols/registry.ts";
import { awsFrame } from "../support/aws_frames.ts";
import { base64, dialectNamed, DIALECTS, USAGE } from "../support/dialects.ts";
import { sse } from "../support/provider.ts";

/** Relays the pieces, with no content type, in chunks of `size`. Returns what was read. */
async function meter({ path }, pieces, { size = Infinity, status = 200 } = {}) {
  const bytes = await new Blob(pieces).bytes();
  const chunks = [];
  for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.slice(at, at + size));
  const protocol = PROTOCOLS.find((each) => each.endpoint(path.split("?")[0]));
  const calls = [];
  const response = new Response(ReadableStream.from(chunks), { status });
  const relayed = metered(response, protocol, (usage, faults) => calls.push({ usage, faults }));
  assert.deepEqual(await new Response(relayed).bytes(), bytes);
  assert.equal(calls.length, 1);
  return calls[0];
}

const [anthropic, invoke, chat, responses, gemini, converse] = [
  "anthropic-messages",
  "anthropic-bedrock",
  "openai-chat",
  "openai-responses",
  "gemini-generatecontent",
  "bedrock-converse",
].map(dialectNamed);

for (const dialect of DIALECTS) {
  Deno.test(`${dialect.name}: usage is read with no content type, however it is cut up`, async () => {
    for (const pieces of [dialect.events, ["\n \n", JSON.stringify(dialect.reply, null, 2)]]) {
      for (const size of [1, 7, 100, Infinity]) {
        assert.deepEqual(await meter(dialect, pieces, { size }), {
          usage: dialect.usage,
          faults: 0,
        });
      }
    }
  });

  Deno.test(`${dialect.name}: usage that is missing or unreadable stays unknown`, async () => {
    const bodies = [
      "{}",
      '{"usage":null,"usageMetadata":{"trafficType":"ON_DEMAND"}}',
      '{"usage":{"input_tokens":"7","prompt_tokens":-1,"inputTokens":1.5}}',
      JSON.stringify(dialect.reply).slice(0, -1),
      "<html>",
      new Uint8Array(40),
      dialect.events[0].slice(0, 20),
    ];
    for (const body of bodies) assert.equal((await meter(dialect, [body])).usage, undefined);
  });
}

Deno.test("one bad event does not hide the usage after it", async () => {
  assert.deepEqual((await meter(chat, ['data: {"usage": oops\n\n', ...chat.events])).usage, USAGE);
});

Deno.test("Gemini's stream is read as a JSON array too", async () => {
  const pieces = ['[{"candidates":[]}\n,\r\n', JSON.stringify(gemini.reply), "]"];
  assert.deepEqual((await meter(gemini, pieces, { size: 9 })).usage, gemini.usage);
});

Deno.test("long-lived cache writes, compactions and DeepSeek's hits are counted", async () => {
  const none = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 0 };
  const written = { input: 5, cacheWrite: 30, cacheWriteLong: 20 };
  const turn = { input_tokens: 5, output_tokens: 2 };
  for (
    const [dialect, usage, expected] of [
      [anthropic, {
        input_tokens: 5,
        cache_creation_input_tokens: 30,
        cache_creation: { ephemeral_5m_input_tokens: 10, ephemeral_1h_input_tokens: 20 },
      }, written],
      [responses, {
        input_tokens: 35,
        input_tokens_details: {
          cache_write_tokens: 30,
          cache_write_tokens_details: { ttl_30m_tokens: 10, ttl_12h_tokens: 20 },
        },
      }, written],
      [converse, {
        inputTokens: 5,
        cacheWriteInputTokens: 30,
        cacheDetails: [{ ttl: "1h", inputTokens: 20 }, { ttl: "5m", inputTokens: 10 }],
      }, written],
      [anthropic, {
        ...turn,
        iterations: [
          { type: "compaction", input_tokens: 900, output_tokens: 70 },
          { type: "message", ...turn },
        ],
      }, { input: 905, output: 72 }],
      [chat, { prompt_tokens: 35, prompt_cache_hit_tokens: 30 }, { input: 5, cacheRead: 30 }],
    ]
  ) {
    const read = await meter(dialect, [JSON.stringify({ usage })]);
    assert.deepEqual(read.usage, { ...none, ...expected });
  }
});

Deno.test("reasoning that a changed history cost is counted once, and no other loss", async () => {
  const blamed = (...reasons) => ({ input_transformations: reasons.map((reason) => ({ reason })) });
  const message = blamed(
    "prefix_binding_mismatch",
    "model_binding_mismatch",
    "prefix_binding_mismatch",
  );
  const start = { type: "message_start", message };
  const response = blamed("prefix_mismatch", "turn_boundary", "prefix_mismatch");
  for (
    const [dialect, ...pieces] of [
      [anthropic, JSON.stringify(message)],
      [anthropic, sse(start), sse({ type: "message_delta", input_transformations: null })],
      [invoke, awsFrame("chunk", { bytes: base64(start) })],
      [responses, JSON.stringify(response)],
      [
        responses,
        ...["response.created", "response.completed"].map((type) => sse({ type, response })),
      ],
    ]
  ) assert.deepEqual(await meter(dialect, pieces), { usage: undefined, faults: 2 });
});

Deno.test("a refusal for a changed history is counted, and no other error or answer", async () => {
  const body = (message) => [JSON.stringify({ error: { message } })];
  const refusal = body("messages.1.content.0: this block is bound to a different conversation");
  for (const dialect of [anthropic, converse]) {
    assert.equal((await meter(dialect, refusal, { status: 400, size: 5 })).faults, 1);
    assert.equal((await meter(dialect, body("too long"), { status: 400 })).faults, 0);
    assert.equal((await meter(dialect, refusal)).faults, 0);
  }
});
