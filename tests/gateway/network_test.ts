import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { viaUrl } from "../../gateway/providers/via.ts";
import { ROOT } from "../support/cli.ts";
import { isolatedChild, launchGateway } from "../support/gateway_process.ts";
import { mockProvider, openStream } from "../support/provider.ts";
import { proxyTo, secureProvider, tls } from "../support/tls.ts";

const TRUST = { NODE_EXTRA_CA_CERTS: tls("ca") };
const post = (url, init) => fetch(`${url}/v1/messages`, { method: "POST", body: "{}", ...init });

async function standingGateway(env, upstreams = {}) {
  const script = join(ROOT, "tests/support/standing_gateway.ts");
  const flags = ["-A", "--v8-flags=--expose-gc", "--config", join(ROOT, "deno.json")];
  const child = isolatedChild(["run", ...flags, script], env);
  return { ...child, url: await child.ask(upstreams) };
}

Deno.test("a corporate proxy and its CA are honoured, and verification stays on", async () => {
  await using provider = secureProvider();
  using proxy = await proxyTo(provider.port);
  const upstreams = { anthropic: `https://${provider.host}` };
  for (const env of [TRUST, { SSL_CERT_FILE: tls("ca") }]) {
    await using gateway = await launchGateway({
      upstreams,
      env: { HTTPS_PROXY: proxy.url, ...env },
    });
    assert.equal(await (await post(gateway.url)).text(), `${provider.host} {}`);
  }
  assert.deepEqual(proxy.asked[0], [provider.host, "user:secret"]);

  await using gateway = await launchGateway({ upstreams, env: { https_proxy: proxy.url } });
  const response = await post(gateway.url);
  assert.equal(response.status, 502);
  assert.match((await response.json()).error.message, /certificate.*NODE_EXTRA_CA_CERTS/);
});

Deno.test("an upstream on loopback does not go through the proxy", async () => {
  await using provider = mockProvider();
  await using proxy = mockProvider();
  const env = { HTTP_PROXY: proxy.url, ALL_PROXY: proxy.url, no_proxy: "other.test" };
  await using gateway = await launchGateway({ upstreams: { anthropic: provider.url }, env });
  await (await post(gateway.url)).text();
  assert.deepEqual([provider.received.length, proxy.received.length], [1, 0]);
});

Deno.test("a pinned connection checks the certificate against the name", async () => {
  await using provider = secureProvider();
  const answer = async (gateway, host) =>
    (await post(viaUrl(gateway.url, `https://${host}`))).text();
  await using trusting = await standingGateway(TRUST);
  assert.equal(await answer(trusting, provider.host), `${provider.host} {}`);
  assert.match(await answer(trusting, `other.test:${provider.port}`), /cannot reach.*cert/i);
  await using wary = await standingGateway({});
  assert.match(await answer(wary, provider.host), /cannot reach.*cert/i);
});

Deno.test("a pinned connection asks the proxy for the address that was checked", async () => {
  await using provider = secureProvider();
  using proxy = await proxyTo(provider.port);
  await using gateway = await standingGateway({ SSL_CERT_FILE: tls("ca"), HTTPS_PROXY: proxy.url });
  const response = await post(viaUrl(gateway.url, `https://${provider.host}`));
  assert.equal(await response.text(), `${provider.host} {}`);
  assert.deepEqual(proxy.asked, [[`127.0.0.1:${provider.port}`, "user:secret"]]);
});

Deno.test("a pinned connection relays streams, cuts, redirects and gzip as they come", async () => {
  const [left, cut] = [openStream(), openStream()];
  const answers = [
    left.response,
    cut.response,
    new Response(null, { status: 307, headers: { location: "/elsewhere" } }),
    new Response(gzipSync("hello"), { headers: { "content-encoding": "gzip" } }),
  ];
  await using provider = secureProvider(() => answers.shift());
  await using gateway = await standingGateway(TRUST);
  const url = viaUrl(gateway.url, `https://${provider.host}`);
  const started = async (stream) => {
    stream.write(": ping\n\n");
    const reader = (await post(url)).body.getReader();
    await reader.read();
    return reader;
  };
  await (await started(left)).cancel();
  await left.cancelled;
  const reader = await started(cut);
  cut.cut();
  await assert.rejects(reader.read());
  const redirect = await post(url, { redirect: "manual" });
  assert.deepEqual([redirect.status, await redirect.text()], [307, ""]);
  assert.equal(await (await post(url)).text(), "hello");
  assert.equal(await gateway.stop(), "");
});

Deno.test("a dropped upload and a cut stream print nothing", async () => {
  const stream = openStream();
  await using provider = secureProvider(() => stream.response);
  using proxy = await proxyTo(provider.port);
  await using gateway = await standingGateway({ ...TRUST, HTTPS_PROXY: proxy.url }, {
    anthropic: `https://${provider.host}`,
  });
  const headers = { "content-length": 1000, expect: "100-continue" };
  const upload = request(`${gateway.url}/v1/messages`, { method: "POST", headers, agent: false });
  await once(upload, "continue");
  upload.on("error", () => {}).write("{", () => upload.destroy());

  stream.write(": ping\n\n");
  const reader = (await post(gateway.url)).body.getReader();
  await reader.read();
  stream.cut();
  await assert.rejects(reader.read());
  await gateway.ask("memory");
  assert.equal(await gateway.stop(), "");
});

Deno.test("fifteen agents sending 2 MB bodies leave no memory behind", async () => {
  const [agents, megabytes, rounds] = [15, 2, 4];
  await using provider = mockProvider(() => (provider.received.length = 0, Response.json({})));
  await using gateway = await standingGateway({}, { anthropic: provider.url });
  const content = "word ".repeat(megabytes * 200_000);
  const round = (n) =>
    Promise.all(Array.from({ length: agents }, async (_, agent) => {
      const result = { type: "tool_result", tool_use_id: "t", content: `${n} ${agent}` };
      const messages = [{ role: "user", content }, { role: "user", content: [result] }];
      const body = JSON.stringify({ model: `a-model-with-a-long-name-${n}`, messages });
      await (await post(gateway.url, { body })).text();
    }));
  await round(0);
  const before = await gateway.ask("memory");
  for (let n = 1; n <= rounds; n++) await round(n);
  assert.ok(await gateway.ask("memory") - before < agents * megabytes * 1e6);
});
