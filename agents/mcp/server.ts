import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Tool } from "./tools.ts";
import { LineTransport } from "./transport.ts";

/** Options of {@linkcode serveMcp}. */
export interface McpOptions {
  tools: readonly Tool[];
  version: string;
  input: ReadableStream<Uint8Array>;
  /** Receives protocol messages, and nothing else. */
  output: WritableStream<Uint8Array>;
  warn(message: string): void;
}

/** Serves tools to one client, and resolves when its input has ended. */
export function serveMcp({ tools, version, input, output, warn }: McpOptions): Promise<void> {
  const transport = new LineTransport(input, output);
  serveStdio(() => {
    const capabilities = { tools: { listChanged: false } };
    const server = new McpServer({ name: "caveman", version }, { capabilities });
    for (const register of tools) register(server);
    return server;
  }, { transport, onerror: (error) => warn(error.message) });
  return transport.closed;
}
