import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { viaUrl } from "../../gateway/providers/via.ts";
import { offlineGateway } from "../support/offline_gateway.ts";

const bearer = (key) => ({ authorization: `Bearer ${key}` });
const LOGIN = { ...bearer("token"), "chatgpt-account-id": "account" };
const ENTRA = bearer(`eyJ0.${Buffer.from('{"iss":"sts.windows.net/t"}').toString("base64url")}.x`);
const CLOUDS = { azure: "https://azure.test", bedrock: "https://bedrock.test" };
const CODEX = "https://chatgpt.com/backend-api/codex";
const vertex = (location) => `/v1/projects/p/locations/${location}/publishers/google/models/m:x`;

/** Each row is a path, its headers, and the URL or status that it should get. */
async function assertRoutes(options, rows) {
  const gateway = offlineGateway(options);
  for (const [path, headers, expected] of rows) {
    assert.equal(await gateway.destination(path, headers), expected, path);
  }
}

Deno.test("each provider's usual paths reach it, with or without its name", async () => {
  const rows = [
    ["anthropic", "/v1/messages?beta=true", {}, "https://api.anthropic.com"],
    ["anthropic", "/v1/models", { "anthropic-version": "2023-06-01" }, "https://api.anthropic.com"],
    ["openai", "/v1/models", bearer("sk-proj-1"), "https://api.openai.com"],
    ["openai", "/v1/chat/completions", bearer("dummy"), "https://api.openai.com"],
    ["openai", "/responses", bearer("sk-proj-1"), "https://api.openai.com/v1"],
    ["chatgpt", "/responses", LOGIN, CODEX],
    ["chatgpt", "/backend-api/codex/models", LOGIN, "https://chatgpt.com"],
    ["gemini", "/v1beta/models/m:countTokens", {}, "https://generativelanguage.googleapis.com"],
    [
      "gemini",
      "/v1/models",
      { "x-goog-api-key": "k" },
      "https://generativelanguage.googleapis.com",
    ],
    ["code-assist", "/v1internal:loadCodeAssist", {}, "https://cloudcode-pa.googleapis.com"],
    ["vertex", vertex("global"), { "x-goog-api-key": "k" }, "https://aiplatform.googleapis.com"],
    ["vertex", vertex("us-east5"), {}, "https://us-east5-aiplatform.googleapis.com"],
    ["vertex", vertex("eu"), {}, "https://aiplatform.eu.rep.googleapis.com"],
    ["bedrock", "/model/arn%3Aaws%2Fm%3A0/converse", bearer("k"), CLOUDS.bedrock],
    ["bedrock", "/openai/v1/responses", bearer("ABSK1"), CLOUDS.bedrock],
    ["azure", "/openai/deployments/d/chat/completions?api-version=1", {}, CLOUDS.azure],
    ["azure", "/openai/v1/responses", { "api-key": "k" }, CLOUDS.azure],
    ["azure", "/openai/v1/responses", ENTRA, CLOUDS.azure],
  ];
  await assertRoutes(
    { upstreams: CLOUDS },
    rows.flatMap(([name, path, headers, base]) =>
      [path, `/${name}${path}`].map((each) => [each, headers, base + path])
    ),
  );
});

Deno.test("a ChatGPT login goes to the ChatGPT backend, with its headers", async () => {
  const gateway = offlineGateway({ upstreams: { openai: "https://keys.test/v1" } });
  const headers = { ...LOGIN, "openai-beta": "responses=1", "x-codex-turn-state": "s" };
  for (const path of ["/v1/responses", "/openai/responses", "/openai/v1/responses"]) {
    assert.equal(await gateway.destination(path, headers), `${CODEX}/responses`);
  }
  for (const [name, value] of Object.entries(headers)) {
    assert.equal(gateway.sent[0].headers.get(name), value);
  }
});

Deno.test("a key that may be another company's goes nowhere", async () => {
  await assertRoutes({}, [
    ["/v1/chat/completions", bearer("sk-or-v1-1"), 404],
    ["/v1/messages", bearer("sk-or-v1-1"), 404],
    ["/v1/unheard-of", bearer("k"), 404],
    ["/openai/v1/responses", { "api-key": "k" }, 400],
    ["/model/m/converse", bearer("k"), 400],
  ]);
  await assertRoutes({ upstreams: { acme: "https://acme.test" } }, [
    ["/v1/chat/completions", bearer("sk-1"), 404],
    ["/acme/v1/chat/completions", bearer("sk-1"), "https://acme.test/v1/chat/completions"],
    ["/v1/responses", bearer("sk-proj-1"), "https://api.openai.com/v1/responses"],
  ]);
});

Deno.test("a launch with one upstream sends it every path that names no other", async () => {
  await assertRoutes({ prefix: "/s/1", upstreams: { openai: "https://own.test/llm" } }, [
    ["/v1/messages", { "x-api-key": "k" }, "https://own.test/llm/v1/messages"],
    ["/anything", bearer("k"), "https://own.test/llm/anything"],
    ["/responses", LOGIN, "https://own.test/llm/responses"],
    ["/openai/responses", LOGIN, "https://own.test/llm/responses"],
    ["/anthropic/v1/messages", {}, "https://api.anthropic.com/v1/messages"],
  ]);
});

Deno.test("a base's path and query are kept, and a shared version is written once", async () => {
  for (
    const [name, base, path, expected] of [
      ["ollama", "/v1", "/v1/chat/completions", "/v1/chat/completions"],
      ["ollama", "/v1/", "/chat/completions", "/v1/chat/completions"],
      ["ollama", "", "/api/tags", "/api/tags"],
      ["acme", "/api/paas/v4", "/v1/chat/completions", "/api/paas/v4/chat/completions"],
      ["acme", "/a%2Fb?team=x%20y", "/v1/models?n=%2F", "/a%2Fb/v1/models?team=x%20y&n=%2F"],
      ["anthropic", "/v1", "/v1/messages", "/v1/messages"],
      ["anthropic", "/v1/account/anthropic", "/v1/messages", "/v1/account/anthropic/v1/messages"],
      ["azure", "/openai/v1", "/openai/v1/responses", "/openai/v1/responses"],
      ["azure", "/openai", "/openai/v1/responses", "/openai/v1/responses"],
      ["gemini", "/v1beta", "/v1beta/models", "/v1beta/models"],
    ]
  ) {
    const upstreams = { [name]: `http://host.test${base}` };
    await assertRoutes({ upstreams }, [[`/${name}${path}`, {}, `http://host.test${expected}`]]);
  }
});

Deno.test("an upstream that an agent presents to its launch is reached as it is", async () => {
  const urls = [
    "https://third.test/api/v1/v1/a%2Fb/messages?x=%20",
    "http://[::1]:11434/v1/",
    "http://localhost:1234/",
  ];
  await assertRoutes({ prefix: "/s/1", upstreams: { anthropic: "https://own.test" } }, [
    ...urls.map((url) => [viaUrl("", url), {}, url]),
    ...["/via/file/host/x", "/via/https/", "/via/https/a@b.test/x"].map((path) => [path, {}, 400]),
  ]);
});

Deno.test("an upstream that is the gateway itself is refused", async () => {
  await assertRoutes({ upstreams: { anthropic: "http://localhost:8787" } }, [
    ["/v1/messages", {}, 400],
  ]);
});

Deno.test("the gateway's own errors have the shape of the route's provider", async () => {
  const gateway = offlineGateway();
  const refused = (path) => gateway.post(path, { origin: "https://page.test" });
  const bodyOf = async (path) => (await refused(path)).json();
  assert.equal((await bodyOf("/v1/messages")).error.type, "permission_error");
  assert.equal((await bodyOf("/gemini/v1beta/models")).error.code, 403);
  assert.ok("param" in (await bodyOf("/openai/v1/models")).error);
  for (const path of ["/model/m/converse", "/bedrock/model/m/invoke"]) {
    const response = await refused(path);
    assert.equal(response.headers.get("x-amzn-errortype"), "AccessDeniedException");
    assert.match((await response.json()).message, /^Caveman: /);
  }
  assert.match(await (await gateway.post("/azure/x")).text(), /--upstream azure=https/);
});

Deno.test("Bedrock is asked for its models on the host that lists them", async () => {
  await assertRoutes(
    { upstreams: { bedrock: "https://bedrock-runtime.eu-west-1.amazonaws.com" } },
    [
      [
        "/inference-profiles",
        bearer("ABSK1"),
        "https://bedrock.eu-west-1.amazonaws.com/inference-profiles",
      ],
    ],
  );
});
