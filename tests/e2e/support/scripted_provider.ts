import { zstdDecompressSync } from "node:zlib";
import { anthropicMessages } from "./protocols/anthropic_messages.ts";
import { gemini } from "./protocols/gemini.ts";
import { openaiChat } from "./protocols/openai_chat.ts";
import { openaiResponses } from "./protocols/openai_responses.ts";
import type { Turn } from "./protocols/protocol.ts";

const PROTOCOLS = [anthropicMessages, openaiResponses, openaiChat, gemini];

/**
 * A provider on loopback, which speaks the protocol that a request's path names. Each of the
 * agent's turns takes the script's next step: a turn, or a function from the request to one.
 * `requests` gets each turn's `path`, `query`, `headers`, `body`, `tools` (their names), `results`
 * (as sent) and `texts` (the results as plain text). `answers` holds JSON for other paths.
 */
export function scriptedProvider(...script) {
  const requests = [];
  const answers = new Map<string, unknown>();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname: path, search: query } = new URL(request.url);
    if (request.headers.has("upgrade")) return new Response(null, { status: 426 });
    if (answers.has(path)) return Response.json(answers.get(path));
    const protocol = PROTOCOLS.find((each) => each.path.test(path));
    if (!protocol) return new Response(null, { status: 404 });

    const headers = new Headers(request.headers);
    const bytes = await request.bytes();
    const isZstd = headers.get("content-encoding") === "zstd";
    const body = JSON.parse(new TextDecoder().decode(isZstd ? zstdDecompressSync(bytes) : bytes));
    const tools = protocol.tools(body);
    // Titles and other side requests list no tools.
    if (!tools.length) return protocol.reply("ok", body, path);

    const results = protocol.results(body);
    const seen = { path, query, headers, body, tools, results, texts: results.map(textOf) };
    requests.push(seen);
    const step = script.shift() ?? "done";
    return protocol.reply(typeof step === "function" ? await step(seen) : step, body, path);
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    answers,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** A call of Claude Code's shell tool. */
export function bash(command: string): Turn {
  return { name: "Bash", input: { command } };
}

function textOf(result): string {
  return Array.isArray(result) ? result.map(({ text }) => text).join("\n") : result;
}
