import {
  deserializeMessage,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type JSONRPCMessage,
  ProtocolErrorCode,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { type Frame, frames } from "./frames.ts";
import { TOO_LARGE, tooLarge } from "./limit.ts";

/** How long answers may still take once input has ended: past the store's wait for a lock. */
const GRACE_MS = 6000;

/**
 * MCP's stdio framing. It stands in for the SDK's, which hangs up on an oversized message and
 * drops the answers that are still due when input ends.
 */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  onerror?: Transport["onerror"];

  readonly #input: ReadableStream<Uint8Array>;
  readonly #output: WritableStreamDefaultWriter<Uint8Array>;
  readonly #closed = Promise.withResolvers<void>();
  readonly #unanswered = new Set<unknown>();
  /** Set once input has ended. */
  #grace?: ReturnType<typeof setTimeout>;

  /** Reads nothing until it is started. */
  constructor(input: ReadableStream<Uint8Array>, output: WritableStream<Uint8Array>) {
    this.#input = input;
    this.#output = output.getWriter();
  }

  /** Resolves when the connection is over. */
  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  /** Begins to read. */
  start(): Promise<void> {
    this.#read().catch(this.#closed.reject);
    return Promise.resolve();
  }

  /** Writes one message. Closes if the client has gone, or this was the last answer due. */
  async send(message: JSONRPCMessage): Promise<void> {
    await this.#output.write(new TextEncoder().encode(serializeMessage(message)))
      .catch(() => this.close());
    if (isJSONRPCResponse(message)) this.#unanswered.delete(message.id);
    if (this.#grace && this.#unanswered.size === 0) await this.close();
  }

  /** Ends the connection. */
  close(): Promise<void> {
    clearTimeout(this.#grace);
    this.onclose?.();
    this.#closed.resolve();
    return this.closed;
  }

  async #read(): Promise<void> {
    for await (const frame of frames(this.#input)) await this.#receive(frame);
    this.#grace = setTimeout(() => this.close(), this.#unanswered.size > 0 ? GRACE_MS : 0);
  }

  async #receive(frame: Frame): Promise<void> {
    if (frame.text === undefined) {
      const code = ProtocolErrorCode.InvalidRequest;
      const error = { code, message: tooLarge("message"), data: { code: TOO_LARGE } };
      return this.send({ jsonrpc: "2.0", id: frame.id, error });
    }
    if (!frame.text.trim()) return;

    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(frame.text);
    } catch (cause) {
      const { ParseError, InvalidRequest } = ProtocolErrorCode;
      const code = cause instanceof SyntaxError ? ParseError : InvalidRequest;
      const error = { code, message: "Not a JSON-RPC message. Send one on each line." };
      return await this.send({ jsonrpc: "2.0", error });
    }
    if (isJSONRPCRequest(message)) this.#unanswered.add(message.id);
    else if ("method" in message && message.method === "notifications/cancelled") {
      this.#unanswered.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }
}
