import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createRequire } from "node:module";
import { EventStreamCodec } from "@smithy/eventstream-codec";
import { Hash } from "@smithy/hash-node";
import { SignatureV4 } from "@smithy/signature-v4";
import { awsFrame } from "../support/aws_frames.ts";
import { TOOLS } from "../support/gateway.ts";
import { launchGateway } from "../support/gateway_process.ts";
import { offlineGateway } from "../support/offline_gateway.ts";
import { mockProvider } from "../support/provider.ts";
import { serviceLog } from "../support/samples.ts";
import { installed } from "./support/install.ts";

Deno.env.set("AWS_EC2_METADATA_DISABLED", "true");
const sdk = createRequire(await installed("aws-sdk"))("@aws-sdk/client-bedrock-runtime");
const region = "us-east-1";
const credentials = { accessKeyId: "AKIADUMMY", secretAccessKey: "dummy", sessionToken: "token" };
const env = {
  AWS_ACCESS_KEY_ID: "AKIADUMMY",
  AWS_SECRET_ACCESS_KEY: "dummy",
  AWS_SESSION_TOKEN: "token",
};

async function isSigned({ method, url, headers }, body) {
  const { host, hostname, pathname: path } = new URL(url);
  const names = /SignedHeaders=([^,]+)/.exec(headers.get("authorization"))[1].split(";");
  const own = names.map((name) => [name, /^(host|:auth)/.test(name) ? host : headers.get(name)]);
  const sha256 = Hash.bind(null, "sha256");
  const hash = new sha256();
  hash.update(body);
  const bodyHash = Buffer.from(await hash.digest()).toString("hex");
  const stamp = headers.get("x-amz-date").replace(/(....)(..)(..T..)(..)/, "$1-$2-$3:$4:");
  const signed = await new SignatureV4({ credentials, region, service: "bedrock", sha256 }).sign({
    method,
    hostname,
    path,
    headers: { ...Object.fromEntries(own), "x-amz-content-sha256": bodyHash },
  }, { signingDate: new Date(stamp) });
  return signed.headers.authorization === headers.get("authorization");
}

const failure = (status, type) =>
  Response.json({ message: type }, {
    status,
    headers: { "x-amzn-errortype": type, "retry-after": "7" },
  });

async function bedrock(request, { bytes, text, path }) {
  if (!await isSigned(request, bytes)) return failure(403, "InvalidSignatureException");
  if (path.includes("invalid")) return failure(400, "ValidationException");
  if (path.includes("busy")) return failure(429, "ThrottlingException");
  const turn = JSON.parse(text).messages.length;
  const toolUse = { toolUseId: `call_${turn}`, name: "Bash" };
  const exception = new EventStreamCodec(String, Buffer.from).encode({
    headers: {
      ":message-type": { type: "string", value: "exception" },
      ":exception-type": { type: "string", value: "modelStreamErrorException" },
    },
    body: Buffer.from('{"message":"stopped"}'),
  });
  const frames = [
    awsFrame("contentBlockStart", { contentBlockIndex: 0, start: { toolUse } }),
    path.includes("broken") ? exception : awsFrame("messageStop", { stopReason: "tool_use" }),
    awsFrame("metadata", { usage: { inputTokens: turn, outputTokens: 5, totalTokens: turn + 5 } }),
  ];
  const headers = { "content-type": "application/vnd.amazon.eventstream" };
  return new Response(ReadableStream.from(frames), { headers });
}

/** Every event of three turns, up to the first error. */
async function converse(endpoint, modelId, own = credentials) {
  const options = { endpoint, region, credentials: { ...own }, maxAttempts: 1 };
  const client = new sdk.BedrockRuntimeClient({ ...options, authSchemePreference: ["sigv4"] });
  const tools = TOOLS.map((name) => ({ toolSpec: { name, inputSchema: { json: {} } } }));
  const messages = [{ role: "user", content: [{ text: "Run it." }] }];
  const seen = [];
  try {
    for (let turn = 1; turn <= 3; turn++) {
      const command = new sdk.ConverseStreamCommand({ modelId, messages, toolConfig: { tools } });
      for await (const event of (await client.send(command)).stream) seen.push(event);
      const { toolUse } = seen.at(-3).contentBlockStart.start;
      const toolResult = { toolUseId: toolUse.toolUseId, content: [{ text: serviceLog(turn) }] };
      messages.push(
        {
          role: "assistant",
          content: [{ toolUse: { ...toolUse, input: { command: "./serve" } } }],
        },
        { role: "user", content: [{ toolResult }] },
      );
    }
  } catch ({ name, message, $response }) {
    seen.push({ name, message, retryAfter: $response?.headers["retry-after"] });
  } finally {
    client.destroy();
  }
  return seen;
}

for (const mode of ["compress", "record"]) {
  Deno.test(`the AWS SDK gets the same events, usage and errors in ${mode} mode`, async () => {
    await using provider = mockProvider(bedrock);
    await using gateway = await launchGateway({ env, mode, upstreams: { bedrock: provider.url } });
    for (
      const [model, error] of [
        ["invalid", "ValidationException"],
        ["busy", "ThrottlingException"],
        ["broken", "ModelStreamErrorException"],
        ["arn:aws:bedrock:us-east-1:1:inference-profile/m:0", undefined],
      ]
    ) {
      const direct = await converse(provider.url, model);
      const sent = provider.received.at(-1);
      assert.equal(direct.at(-1).name, error);
      assert.deepEqual(await converse(gateway.url, model), direct);
      const { text, path } = provider.received.at(-1);
      assert.equal(path, sent.path);
      if (mode === "record" || error) assert.equal(text, sent.text);
      else assert.match(text, /ccr_/);
    }
  });
}

Deno.test("a request signed with another secret is not signed again", async () => {
  await using provider = mockProvider(bedrock);
  await using gateway = await launchGateway({ env, upstreams: { bedrock: provider.url } });
  const [error] = await converse(gateway.url, "m", { ...credentials, secretAccessKey: "other" });
  assert.deepEqual([error.name, provider.received.length], ["AccessDeniedException", 0]);
  assert.match(error.message, /not signed with your AWS credentials/);
});

Deno.test("the standing gateway refuses a signed request, with the fix", async () => {
  const gateway = offlineGateway({ upstreams: { bedrock: "https://bedrock.test" } });
  const response = await gateway.post("/model/m/converse", { authorization: "AWS4-HMAC-SHA256 x" });
  assert.deepEqual([response.status, gateway.sent], [403, []]);
  assert.match((await response.json()).message, /AWS_BEARER_TOKEN_BEDROCK/);
});
