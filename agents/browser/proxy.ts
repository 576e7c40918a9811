import { messageOf } from "../../engine/errors.ts";
import type { Guard } from "./guard.ts";

/** SOCKS 5 (RFC 1928): its version, and the one command and address type that Chrome sends. */
const VERSION = 5, CONNECT = 1, BY_NAME = 3;
const NO_LOGIN = 0, GRANTED = 0, REFUSED = 2;
/** This many failures say why a page is incomplete. A page can cause any number. */
const MAX_FAILURES = 100;

/**
 * A SOCKS proxy on loopback. The browser hands it each host by name, so every request, redirect,
 * frame, worker and WebSocket goes to an address that the guard has checked.
 */
export class GuardProxy implements Disposable {
  /** Why connections failed, by host, until the owner clears it. */
  readonly failures = new Map<string, string>();
  readonly #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  readonly #guard: Guard;

  /** Starts to listen. */
  constructor(guard: Guard) {
    this.#guard = guard;
    this.#accept();
  }

  /** Its address, as Chrome takes it. */
  get url(): string {
    return `socks5://127.0.0.1:${this.#listener.addr.port}`;
  }

  /** Stops listening. Open connections end with the browser. */
  [Symbol.dispose](): void {
    this.#listener.close();
  }

  async #accept(): Promise<void> {
    // Either end may hang up at any time, which the browser reports for itself.
    for await (const client of this.#listener) this.#serve(client).catch(() => {});
  }

  async #serve(connection: Deno.Conn): Promise<void> {
    using client = connection;
    const [, methods] = await take(client, 2);
    await take(client, methods);
    await client.write(Uint8Array.of(VERSION, NO_LOGIN));
    const [version, command, , type, length] = await take(client, 5);
    if (version !== VERSION || command !== CONNECT || type !== BY_NAME) return;
    const host = new TextDecoder().decode(await take(client, length));
    const [high, low] = await take(client, 2);
    using server = await this.#guard.connect(host, high << 8 | low).catch((error) => {
      if (this.failures.size < MAX_FAILURES) this.failures.set(host, messageOf(error));
      return undefined;
    });
    await client.write(Uint8Array.of(VERSION, server ? GRANTED : REFUSED, 0, 1, 0, 0, 0, 0, 0, 0));
    if (!server) return;
    await Promise.race([
      client.readable.pipeTo(server.writable),
      server.readable.pipeTo(client.writable),
    ]);
  }
}

async function take(connection: Deno.Conn, count: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(count);
  for (let at = 0; at < count;) {
    const read = await connection.read(bytes.subarray(at));
    if (read === null) throw new Deno.errors.UnexpectedEof();
    at += read;
  }
  return bytes;
}
