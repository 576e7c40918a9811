import { awsFrame } from "./aws_frames.ts";
import { sse } from "./provider.ts";

export const USAGE = { input: 11, cacheRead: 2000, cacheWrite: 300, cacheWriteLong: 0, output: 42 };
export const base64 = (value) => new TextEncoder().encode(JSON.stringify(value)).toBase64();

const PROMPT = "a private prompt";
const streamHeaders = { "content-type": "application/vnd.amazon.eventstream" };

/**
 * Spells each turn, which is a call with its text or a list of parallel ones. A call without an
 * `id` key gets one of its own. `spell` takes the calls, their results, and the turn's index.
 */
const spelled = (turns, spell) =>
  turns.flatMap((turn, i) => {
    const calls = [turn].flat().map((call, j) => ({ id: `call_${i}${j ? `_${j}` : ""}`, ...call }));
    return spell(calls, turn.isReversed ? calls.toReversed() : calls, i);
  });
const textOf = (content) => typeof content === "string" ? content : content[0].text;

const anthropicUsage = {
  input_tokens: 11,
  cache_read_input_tokens: 2000,
  cache_creation_input_tokens: 300,
};
const anthropicEvents = [
  { type: "message_start", message: { usage: { ...anthropicUsage, output_tokens: 1 } } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "hi" } },
  { type: "message_delta", usage: { input_tokens: null, output_tokens: 42 } },
  { type: "message_stop" },
];
const anthropic = {
  name: "anthropic-messages",
  upstream: "anthropic",
  path: "/v1/messages?beta=true",
  countingPath: "/v1/messages/count_tokens?beta=true",
  request: (turns, tools) => ({
    model: "claude-test",
    system: [{ type: "text", text: "Be brief.", cache_control: { type: "ephemeral", ttl: "1h" } }],
    tools: tools.map((name) => ({ name, input_schema: { type: "object" } })),
    messages: [
      { role: "user", content: PROMPT },
      ...spelled(turns, (calls, results, i) => [{
        role: "assistant",
        content: [
          { type: "thinking", thinking: "hm", signature: `signed-${i}` },
          ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
        ],
      }, {
        role: "user",
        content: results.map(({ id, text }) => ({
          type: "tool_result",
          tool_use_id: id,
          content: i % 2 ? [{ type: "text", text }] : text,
          ...(i === turns.length - 1 && { cache_control: { type: "ephemeral" } }),
        })),
      }]),
    ],
  }),
  results: ({ messages }) =>
    messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result")
      .map(({ content }) => textOf(content)),
  reply: { type: "message", content: [], usage: { ...anthropicUsage, output_tokens: 42 } },
  events: anthropicEvents.map(sse),
  errorMessage: ({ type, error }) =>
    type === "error" && error.type === "api_error" && error.message,
};

const VERTEX_MODELS = "/v1/projects/p/locations/global/publishers/anthropic/models";
const vertex = {
  ...anthropic,
  name: "anthropic-vertex",
  upstream: "vertex",
  path: `${VERTEX_MODELS}/claude-test@1:streamRawPredict`,
  countingPath: `${VERTEX_MODELS}/count-tokens:rawPredict`,
  request: (...args) => ({ ...anthropic.request(...args), model: undefined }),
};

const invoke = {
  ...vertex,
  name: "anthropic-bedrock",
  upstream: "bedrock",
  path: "/model/us.anthropic.claude-test-v1%3A0/invoke-with-response-stream",
  countingPath: undefined,
  streamHeaders,
  events: anthropicEvents.map((event) => awsFrame("chunk", { bytes: base64(event) })),
  errorMessage: ({ message }) => message,
};

const cacheDetails = { cached_tokens: 2000, cache_write_tokens: 300 };
const chatUsage = {
  prompt_tokens: 2311,
  prompt_tokens_details: cacheDetails,
  completion_tokens: 42,
};
const chat = {
  name: "openai-chat",
  upstream: "openai",
  path: "/openai/v1/chat/completions",
  request: (turns, tools) => ({
    model: "gpt-test",
    tools: tools.map((name) => ({ type: "function", function: { name } })),
    messages: [
      { role: "user", content: PROMPT },
      ...spelled(turns, (calls, results, i) => [
        {
          role: "assistant",
          tool_calls: calls.map(({ id, name, input }) => (
            { id, type: "function", function: { name, arguments: JSON.stringify(input) } }
          )),
        },
        ...results.map(({ id, text }) => (
          { role: "tool", tool_call_id: id, content: i % 2 ? [{ type: "text", text }] : text }
        )),
      ]),
    ],
  }),
  results: ({ messages }) =>
    messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
  reply: { choices: [], usage: chatUsage },
  events: [
    sse({ choices: [{ index: 0, delta: { content: "hi" } }], usage: null }),
    ": a comment\n\n",
    sse({ choices: [], usage: chatUsage }),
    "data: [DONE]\n\n",
  ],
  errorMessage: ({ error }) => error.type === "server_error" && error.message,
};

const response = {
  output: [],
  usage: { input_tokens: 2311, input_tokens_details: cacheDetails, output_tokens: 42 },
};
const responses = {
  ...chat,
  name: "openai-responses",
  path: "/openai/v1/responses",
  countingPath: "/openai/v1/responses/input_tokens",
  request: (turns, tools) => ({
    model: "gpt-test",
    previous_response_id: null,
    tools: tools.map((name) => ({ type: "function", name })),
    input: [
      { role: "user", content: PROMPT },
      ...spelled(turns, (calls, results, i) => [
        { type: "reasoning", summary: [], encrypted_content: `signed-${i}` },
        ...calls.map(({ id, name, input }) => (
          { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) }
        )),
        ...results.map(({ id, text }) => ({
          type: "function_call_output",
          call_id: id,
          output: i % 2 ? [{ type: "input_text", text }] : text,
        })),
      ]),
    ],
  }),
  results: ({ input }) => input.filter((item) => item.output).map(({ output }) => textOf(output)),
  reply: response,
  events: [
    { type: "response.created", response: { usage: null } },
    { type: "response.output_text.delta", delta: "hi" },
    { type: "response.completed", response },
  ].map(sse),
};

const geminiReply = {
  usageMetadata: {
    promptTokenCount: 2007,
    cachedContentTokenCount: 2000,
    toolUsePromptTokenCount: 4,
    candidatesTokenCount: 12,
    thoughtsTokenCount: 30,
  },
};
const geminiEvents = [{ usageMetadata: { promptTokenCount: 2007 } }, geminiReply];
const gemini = {
  name: "gemini-generatecontent",
  upstream: "gemini",
  path: "/v1beta/models/gemini-test:streamGenerateContent?alt=sse",
  countingPath: "/v1beta/models/gemini-test:countTokens",
  request: (turns, tools) => ({
    tools: [{ functionDeclarations: tools.map((name) => ({ name })) }],
    contents: [
      { role: "user", parts: [{ text: PROMPT }] },
      ...spelled(turns, (calls, results, i) => [{
        role: "model",
        parts: calls.map(({ id, name, input }) => (
          { functionCall: { id, name, args: input }, thoughtSignature: `signed-${i}` }
        )),
      }, {
        role: "user",
        parts: results.map(({ id, name, text }) => (
          { functionResponse: { id, name, response: { output: text } } }
        )),
      }]),
    ],
  }),
  results: ({ contents }) =>
    contents.flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => functionResponse?.response.output ?? []),
  reply: geminiReply,
  events: geminiEvents.map(sse),
  usage: { ...USAGE, cacheWrite: 0 },
  errorMessage: ({ error }) => error.code === 502 && error.message,
};

const codeAssist = {
  ...gemini,
  name: "gemini-code-assist",
  upstream: "code-assist",
  path: "/v1internal:streamGenerateContent?alt=sse",
  countingPath: "/v1internal:countTokens",
  request: (...args) => ({ model: "gemini-test", project: "p", request: gemini.request(...args) }),
  results: ({ request }) => gemini.results(request),
  reply: { response: geminiReply },
  events: geminiEvents.map((response) => sse({ response })),
};

const converseReply = {
  usage: {
    inputTokens: 11,
    cacheReadInputTokens: 2000,
    cacheWriteInputTokens: 300,
    outputTokens: 42,
  },
};
const converse = {
  ...invoke,
  name: "bedrock-converse",
  path: "/model/us.anthropic.claude-test-v1%3A0/converse-stream",
  request: (turns, tools) => ({
    toolConfig: { tools: [...tools.map((name) => ({ toolSpec: { name } })), { cachePoint: {} }] },
    messages: [
      { role: "user", content: [{ text: PROMPT }] },
      ...spelled(turns, (calls, results) => [{
        role: "assistant",
        content: calls.map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } })),
      }, {
        role: "user",
        content: results.map(({ id, text }) => (
          { toolResult: { toolUseId: id, content: [{ text }] } }
        )),
      }]),
    ],
  }),
  results: ({ messages }) =>
    messages.flatMap(({ content }) => content)
      .flatMap(({ toolResult }) => toolResult?.content[0].text ?? []),
  reply: converseReply,
  events: [
    awsFrame("contentBlockDelta", { contentBlockIndex: 0, delta: { text: "hi" } }),
    awsFrame("metadata", converseReply),
  ],
};

/** How each wire format spells a conversation, and a reply that reports `usage`. */
export const DIALECTS = [anthropic, vertex, invoke, chat, responses, gemini, codeAssist, converse]
  .map((dialect) => ({ usage: USAGE, ...dialect }));

export const dialectNamed = (name) => DIALECTS.find((dialect) => dialect.name === name);
