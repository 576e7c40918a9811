import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { awsFrame } from "../support/aws_frames.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG } from "./support/row.ts";
import { bash, scriptedProvider } from "./support/scripted_provider.ts";

const bin = await installed("claude");
const BEDROCK = {
  CLAUDE_CODE_USE_BEDROCK: "1",
  AWS_REGION: "eu-west-1",
  AWS_EC2_METADATA_DISABLED: "true",
};
const CLOUDS = [{
  title: "Bedrock, with a signature",
  variable: "ANTHROPIC_BEDROCK_BASE_URL",
  env: { ...BEDROCK, AWS_ACCESS_KEY_ID: "AKIDDUMMY", AWS_SECRET_ACCESS_KEY: "dummy" },
  path: /^\/own\/model\/[^/]+\/invoke-with-response-stream$/,
  authorization: /^AWS4-HMAC-SHA256 Credential=AKIDDUMMY\/\d+\/eu-west-1\/bedrock\//,
}, {
  title: "Bedrock, with an API key",
  variable: "ANTHROPIC_BEDROCK_BASE_URL",
  env: { ...BEDROCK, AWS_BEARER_TOKEN_BEDROCK: "dummy" },
  path: /^\/own\/model\/[^/]+\/invoke-with-response-stream$/,
  authorization: /^Bearer dummy$/,
}, {
  title: "Vertex",
  variable: "ANTHROPIC_VERTEX_BASE_URL",
  env: {
    CLAUDE_CODE_USE_VERTEX: "1",
    CLAUDE_CODE_SKIP_VERTEX_AUTH: "1",
    METADATA_SERVER_DETECTION: "none",
    ANTHROPIC_CUSTOM_HEADERS: "Authorization: Bearer dummy",
    ANTHROPIC_VERTEX_PROJECT_ID: "p",
    CLOUD_ML_REGION: "us-east5",
  },
  path: /^\/own\/projects\/p\/locations\/us-east5\/publishers\/anthropic\/.*:streamRawPredict$/,
  authorization: /^Bearer dummy$/,
}];

/** Gives a scripted provider the clouds' paths, and Bedrock's framing. */
function cloudFor(provider) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = new URL(request.url).pathname;
    if (!/(-stream|:streamRawPredict)$/.test(path)) return new Response(null, { status: 404 });
    const reply = await fetch(`${provider.url}/v1/messages`, {
      method: "POST",
      headers: { path, authorization: request.headers.get("authorization") ?? "" },
      body: JSON.stringify({ model: "claude", ...await request.json() }),
    });
    if (!path.endsWith("-stream")) return reply;
    const frames = [...(await reply.text()).matchAll(/^data: (.*)$/gm)]
      .map(([, event]) => awsFrame("chunk", { bytes: Buffer.from(event).toString("base64") }));
    const headers = { "content-type": "application/vnd.amazon.eventstream" };
    return new Response(Buffer.concat(frames), { headers });
  });
  const url = `http://127.0.0.1:${server.addr.port}/own`;
  return { url, [Symbol.asyncDispose]: () => server.shutdown() };
}

for (const { title, variable, env, path, authorization } of CLOUDS) {
  Deno.test(`Claude Code gets a view and retrieves on ${title}`, async () => {
    using desk = deskWithLog(bin);
    await using provider = scriptedProvider(bash("./serve"), ({ texts }) => ({
      name: "mcp__caveman__caveman_retrieve",
      input: { handle: handleIn(texts[0]), lines: "100-102" },
    }));
    await using cloud = cloudFor(provider);
    // In the settings, where the gateway would not inherit them.
    const settings = { env: { ...env, [variable]: cloud.url } };
    desk.write("user/.claude/settings.json", JSON.stringify(settings));
    const run = await desk.caveman(["claude", "-p", "hi", "--allowedTools=Bash"], {
      ANTHROPIC_API_KEY: "",
      AWS_EC2_METADATA_DISABLED: "true",
    });
    assert.equal(run.code, 0, run.stdout + run.stderr);

    const { headers, texts: [view, retrieved] } = provider.requests[2];
    assert.match(headers.get("path"), path);
    assert.match(headers.get("authorization"), authorization);
    assert.ok(view.length < LOG.length / 10, view);
    assert.ok(retrieved.includes(LOG.split("\n")[100]));
    assert.match(run.stderr, /^caveman: Saved about/);
  });
}
