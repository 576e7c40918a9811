import { messageOf } from "../../engine/errors.ts";
import type { GuardOptions } from "./guard.ts";
import type { Body, Send } from "./outgoing.ts";
import { Refusal } from "./refusal.ts";
import type { AwsSigner } from "./sigv4.ts";
import type { Route } from "./upstreams.ts";

/** Chooses how a request leaves. The guard and the signer are loaded when one is first needed. */
export class Transport {
  #signer?: Promise<AwsSigner>;

  constructor(private readonly fetch: Send, private readonly guard?: GuardOptions) {}

  /** The sender for a request. Throws a {@linkcode Refusal} if it may not be sent. */
  async senderFor(request: Request, body: Body, { url, trusted }: Route): Promise<Send> {
    const send = trusted ? this.fetch : await (await import("./guard.ts")).admit(url, this.guard);
    if (!isSigned(request)) return send;
    this.#signer ??= import("./sigv4.ts").then(({ AwsSigner }) => new AwsSigner());
    return (await this.#signer).vouch(request, body, url, send);
  }
}

/** Whether a request has an AWS signature, which covers its host and body. */
export function isSigned({ headers }: Request): boolean {
  return headers.get("authorization")?.startsWith("AWS4-") ?? false;
}

/** Names the host alone, since a URL may hold a key. */
export function unreachable({ host }: URL, error: unknown): Refusal {
  const cause = messageOf((error as Error).cause ?? error).replace(/\(?https?:\/\/\S+/g, host);
  const fix = /certificate/i.test(cause)
    ? "If your network inspects TLS, set NODE_EXTRA_CA_CERTS to its CA's file."
    : "Check the network, the proxy and the upstream's address.";
  return new Refusal(502, `cannot reach ${host} (${cause}). ${fix}`);
}
