import { Buffer } from "node:buffer";
import { createHash, timingSafeEqual } from "node:crypto";
import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { Hash } from "@smithy/hash-node";
import { SignatureV4 } from "@smithy/signature-v4";
import { messageOf } from "../../engine/errors.ts";
import type { Body, Send } from "./outgoing.ts";
import { Refusal } from "./refusal.ts";

type Credentials = Awaited<ReturnType<ReturnType<typeof defaultProvider>>>;

/** What an Authorization header says that it covers. */
interface Claim {
  accessKeyId: string;
  region: string;
  service: string;
  names: string[];
  signature: string;
  date: Date;
}

interface Message {
  method: string;
  headers: Headers;
  body: Body;
}

const AUTHORIZATION =
  /^AWS4-HMAC-SHA256 Credential=([^/]+)\/\d{8}\/([^/]+)\/([^/]+)\/aws4_request, ?SignedHeaders=([\w;:.-]+), ?Signature=([\da-f]{64})$/;
const BODY_HASH = "x-amz-content-sha256";
const FIX = "Give Caveman the agent's AWS credentials (AWS_PROFILE or AWS_ACCESS_KEY_ID), " +
  "or use a Bedrock API key (AWS_BEARER_TOKEN_BEDROCK).";

/** Signs requests again with the user's AWS credentials, for callers who already hold them. */
export class AwsSigner {
  #provider = defaultProvider();

  /**
   * Verifies a request's signature, and returns a sender that signs in its place. The signature may
   * be for the gateway's address or the upstream's. Throws a {@linkcode Refusal}.
   */
  async vouch(request: Request, body: Body, target: URL, send: Send): Promise<Send> {
    if (body instanceof ReadableStream) throw new Refusal(413, "this body is too large to sign.");
    const { method, headers } = request;
    const claim = claimOf(headers);
    const credentials = await this.#credentials(claim);
    const verifies = async (url: URL): Promise<boolean> => {
      const { authorization } = await sign(url, { method, headers, body }, claim, credentials);
      const signature = authorization.slice(-claim.signature.length);
      return timingSafeEqual(Buffer.from(signature), Buffer.from(claim.signature));
    };
    if (!await verifies(new URL(request.url)) && !await verifies(target)) {
      throw new Refusal(403, `this request was not signed with your AWS credentials. ${FIX}`);
    }
    return async (url, outgoing) => {
      // The host's name depends on the HTTP version, and the length is set when the body is sent.
      const kept = claim.names.filter((name) => name[0] !== ":" && outgoing.headers.has(name));
      const signed = await sign(url, outgoing, { ...claim, names: ["host", ...kept] }, credentials);
      for (const [name, value] of Object.entries(signed)) {
        if (name !== "host") outgoing.headers.set(name, value);
      }
      return send(url, outgoing);
    };
  }

  /** Looks again if the key is another, since the user may have rotated it. */
  async #credentials({ accessKeyId }: Claim): Promise<Credentials> {
    try {
      const known = await this.#provider();
      if (known.accessKeyId === accessKeyId) return known;
      this.#provider = defaultProvider({ ignoreCache: true });
      return await this.#provider();
    } catch (error) {
      throw new Refusal(403, `cannot find your AWS credentials (${messageOf(error)}). ${FIX}`);
    }
  }
}

function claimOf(headers: Headers): Claim {
  const match = AUTHORIZATION.exec(headers.get("authorization") ?? "");
  const stamp = headers.get("x-amz-date") ?? "";
  const date = new Date(stamp.replace(/^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)/, "$1-$2-$3:$4:"));
  if (!match || Number.isNaN(date.getTime())) {
    throw new Refusal(403, "cannot read this AWS signature. Sign with SigV4 and x-amz-date.");
  }
  const [, accessKeyId, region, service, names, signature] = match;
  return { accessKeyId, region, service, names: names.split(";"), signature, date };
}

/** The signed headers. The caller's date is kept, so AWS still refuses a replay that is too old. */
async function sign(
  url: URL,
  { method, headers, body }: Message,
  { names, region, service, date }: Claim,
  credentials: Credentials,
): Promise<Record<string, string>> {
  const valueOf = (name: string): string => {
    if (name === "host" || name === ":authority") return url.host;
    // The signer would take the header's word for the body.
    if (name === BODY_HASH) return sha256(body);
    return name.includes(":") ? "" : headers.get(name) ?? "";
  };
  const { hostname, protocol, pathname: path, searchParams } = url;
  const signer = new SignatureV4({
    credentials,
    region,
    service,
    sha256: Hash.bind(null, "sha256"),
    applyChecksum: false,
  });
  const signed = await signer.sign({
    method,
    protocol,
    hostname,
    path,
    query: Object.fromEntries([...searchParams.keys()].map((k) => [k, searchParams.getAll(k)])),
    headers: Object.fromEntries(names.map((name) => [name, valueOf(name)])),
    body: body ?? undefined,
  }, { signingDate: date, signableHeaders: new Set(names) });
  return signed.headers;
}

function sha256(body: Body): string {
  return createHash("sha256").update(body instanceof Uint8Array ? body : "").digest("hex");
}
