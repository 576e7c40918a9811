import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { dialectNamed } from "../../support/dialects.ts";
import { sse } from "../../support/provider.ts";

const apiKey = "dummy";
const RETRIEVE = "caveman_retrieve";
const model = "test-model";
const openai = (url) => new OpenAI({ apiKey, baseURL: `${url}/v1`, maxRetries: 0 });
const openaiError = (message) => ({ error: { message, type: "server_error", code: "test" } });
const googleError = (message, code = 500) => ({ error: { code, message, status: "TEST" } });
const anthropicError = (message) => ({ type: "error", error: { type: "api_error", message } });
/** A call's arguments, in two pieces, as a provider streams them. */
const halves = (input) => [JSON.stringify(input).slice(0, 9), JSON.stringify(input).slice(9)];

/**
 * The official SDKs, each with a mock's side of the wire:
 * - `answer(call)` gives the events of a turn that makes the call or, without one, says "Done".
 * - `start(url, seen)` gives a function that takes a prompt or the last call's result, streams one
 *   turn into `seen`, and returns the input of the call that the model made.
 */
export const SDKS = [{
  name: "Anthropic",
  dialect: dialectNamed("anthropic-messages"),
  error: anthropicError,
  streamError: (message) => sse(anthropicError(message)),
  answer(call) {
    const { usage } = this.dialect.reply;
    const deltas = call
      ? halves(call.input).map((partial_json) => ({ type: "input_json_delta", partial_json }))
      : [{ type: "text_delta", text: "Done" }];
    const content_block = call
      ? { type: "tool_use", id: call.id, name: "Bash", input: {} }
      : { type: "text", text: "" };
    const message = { role: "assistant", content: [], usage: { ...usage, output_tokens: 1 } };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ].map(sse);
  },
  start(baseURL, seen) {
    const client = new Anthropic({ apiKey, authToken: null, baseURL, maxRetries: 0 });
    const tools = ["Bash", RETRIEVE].map((name) => ({ name, input_schema: { type: "object" } }));
    const messages = [];
    let call;
    return async (text) => {
      const content = call ? [{ type: "tool_result", tool_use_id: call.id, content: text }] : text;
      messages.push({ role: "user", content });
      const stream = client.messages.stream({ model, max_tokens: 100, tools, messages });
      const reply = await stream.on("streamEvent", seen).finalMessage();
      messages.push({ role: "assistant", content: reply.content });
      call = reply.content.find(({ type }) => type === "tool_use");
      return call?.input;
    };
  },
}, {
  name: "OpenAI Chat",
  dialect: dialectNamed("openai-chat"),
  error: openaiError,
  streamError: (message) => sse(openaiError(message)),
  answer(call) {
    const chunk = (delta, finish_reason = null) => ({
      choices: [{ index: 0, delta, finish_reason }],
      usage: null,
    });
    const opening = { index: 0, id: call?.id, type: "function", function: { name: "Bash" } };
    const deltas = call
      ? [
        opening,
        ...halves(call.input).map((part) => ({ index: 0, function: { arguments: part } })),
      ]
        .map((each) => ({ tool_calls: [each] }))
      : [{ content: "Done" }];
    return [
      ...[{ role: "assistant" }, ...deltas].map((delta) => chunk(delta)),
      chunk({}, call ? "tool_calls" : "stop"),
      this.dialect.reply,
    ].map(sse).concat("data: [DONE]\n\n");
  },
  start(url, seen) {
    const tools = ["Bash", RETRIEVE].map((name) => ({ type: "function", function: { name } }));
    const request = { model, tools, messages: [], stream_options: { include_usage: true } };
    let call;
    return async (content) => {
      request.messages.push({ role: call ? "tool" : "user", tool_call_id: call?.id, content });
      const stream = openai(url).chat.completions.stream(request);
      const reply = await stream.on("chunk", seen).finalMessage();
      request.messages.push(reply);
      call = reply.tool_calls?.[0];
      return call && JSON.parse(call.function.arguments);
    };
  },
}, {
  name: "OpenAI Responses",
  dialect: dialectNamed("openai-responses"),
  error: openaiError,
  streamError: (message) => sse({ type: "error", ...openaiError(message) }),
  answer(call) {
    const item = call
      ? {
        type: "function_call",
        id: `fc_${call.id}`,
        call_id: call.id,
        name: "Bash",
        arguments: JSON.stringify(call.input),
      }
      : {
        type: "message",
        id: "msg_1",
        role: "assistant",
        content: [{ type: "output_text", text: "Done" }],
      };
    return [
      { type: "response.created", response: { output: [], usage: null } },
      { type: "response.output_item.added", output_index: 0, item },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { ...this.dialect.reply, output: [item] } },
    ].map(sse);
  },
  start(url, seen) {
    const tools = ["Bash", RETRIEVE].map((name) => ({ type: "function", name }));
    const input = [];
    let call;
    return async (text) => {
      input.push(
        call
          ? { type: "function_call_output", call_id: call.call_id, output: text }
          : { role: "user", content: text },
      );
      const stream = openai(url).responses.stream({ model, tools, input, store: false });
      const { output } = await stream.on("event", seen).finalResponse();
      input.push(...output);
      call = output.find(({ type }) => type === "function_call");
      return call && JSON.parse(call.arguments);
    };
  },
}, {
  name: "Google",
  dialect: dialectNamed("gemini-generatecontent"),
  error: googleError,
  streamError: (message) => JSON.stringify(googleError(message)),
  answer(call) {
    const chunk = (part, finishReason) => ({
      candidates: [{ content: { role: "model", parts: [part] }, finishReason }],
    });
    const part = call
      ? { functionCall: { name: "Bash", args: call.input }, thoughtSignature: "c2lnbmVk" }
      : { text: "Done" };
    return [chunk({ text: "Well," }), { ...chunk(part, "STOP"), ...this.dialect.reply }].map(sse);
  },
  start(baseUrl, seen) {
    const client = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } });
    const functionDeclarations = ["Bash", RETRIEVE].map((name) => ({ name }));
    const chat = client.chats.create({ model, config: { tools: [{ functionDeclarations }] } });
    let call;
    return async (output) => {
      const message = call
        ? { functionResponse: { name: call.name, response: { output } } }
        : output;
      for await (const chunk of await chat.sendMessageStream({ message })) {
        seen({ ...chunk, sdkHttpResponse: undefined });
        call = chunk.functionCalls?.[0];
      }
      return call?.args;
    };
  },
}];
