import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { handleOf } from "../../engine/ccr/handle.ts";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { serviceLog, shell } from "../support/samples.ts";
import { ask, post, startTeam } from "./support/team.ts";

const logs = (...seeds) => seeds.map((seed) => shell(`kubectl logs pod-${seed}`, serviceLog(seed)));

/** A team with one member and one replica. */
async function governed(rules) {
  const team = await startTeam();
  const key = await team.member("acme", "ann");
  await team.admin("policy", "acme", ...rules);
  const replica = await team.replica();
  /** The status and text of the answer to a POST. */
  async function answer(path, body, headers) {
    const response = await fetch(`${replica.url}/k/${key}${path}`, {
      method: "POST",
      body: body.constructor === Object ? JSON.stringify(body) : body,
      headers,
    });
    return `${response.status} ${await response.text()}`;
  }
  return Object.assign(team, { key, gateway: replica, answer });
}

Deno.test("another model is refused in each provider's shape, by the rule's name", async () => {
  await using team = await governed(["--models", "approved-*"]);
  for (const { name, path, request } of DIALECTS) {
    const [, status, text] = /(\d+) (.*)/.exec(await team.answer(path, request(logs(1), TOOLS)));
    const { error, message = error.message } = JSON.parse(text);
    assert.equal(status, "403", name);
    assert.match(message, /rule "models" does not allow ".+"\. It allows: approved-\*/, name);
    const kind = error?.type ?? error?.status;
    assert.match(kind ?? name, /permission_error|invalid_request_error|PERMISSION_DENIED|bedrock/);
  }
  assert.equal(team.provider.received.length, 0);
  await team.admin("policy", "acme", "--models", "*");
  for (const { path, request } of DIALECTS) {
    assert.match(await team.answer(path, request(logs(1), TOOLS)), /^200/);
  }
});

Deno.test("no request slips past the list of models", async () => {
  await using team = await governed(["--models", "good; fine"]);
  const good = { model: "good" }, vertex = "/v1/projects/p/locations/global/publishers/anthropic";
  for (
    const [path, body, headers] of [
      ["/v1/messages", '{"model":"good"'],
      ["/v1/messages", {}],
      ["/v1/messages", { model: "good-not" }],
      ["/v1/messages", { model: "bad" }, { "x-caveman-mode": "record" }],
      ["/v1/messages", good, { "content-encoding": "br" }],
      ["/v1/messages", gzipSync('{"model":"bad"}'), { "content-encoding": "gzip" }],
      ["/v1/messages", gzipSync(" ".repeat(65 * 1024 ** 2)), { "content-encoding": "gzip" }],
      ["/v1/messages/batches", { ...good, requests: [{ params: { model: "bad" } }] }],
      ["/anthropic/v1/%6dessages", { model: "bad" }],
      ["/openai/deployments/bad/chat/completions", good],
      [`${vertex}/models/bad:rawPredict`, good],
      ["/v1beta/tunedModels/bad:generateContent", good],
      ["/v1/chat/completions", { ...good, models: ["bad"] }],
    ]
  ) assert.match(await team.answer(path, body, headers), /^403 .*rule \\"models/, path);
  assert.equal(team.provider.received.length, 0);
  assert.match(await team.answer("/v1/messages", { model: "fine" }), /^200/);
  assert.ok(await (await fetch(`${team.gateway.url}/k/${team.key}/anthropic/v1/models`)).json());
  assert.equal(team.provider.received.length, 2);
});

Deno.test("a presented upstream must pass both the policy and the SSRF guard", async () => {
  await using team = await governed([]);
  const { host } = new URL(team.provider.url);
  const via = `/via/http/${host}/v1/messages`;
  assert.match(await team.answer(via, {}), /^403 .*not a public https host/);
  await team.admin("policy", "acme", "--upstreams", `http://${host}/v1`);
  assert.match(await team.answer(via, {}), /^403 .*not a public https host/);
  assert.match(await team.answer("/v1/messages", {}), /^200/);
  const signed = { authorization: "AWS4-HMAC-SHA256 Credential=x" };
  assert.match(await team.answer("/model/m/converse", {}, signed), /^403 .*signs AWS/);

  const open = await team.replica({ upstreams: ["anthropic"], env: { CAVE_SSRF_ALLOWLIST: host } });
  const statusOf = async (path) => {
    const response = await fetch(`${open.url}/k/${team.key}${path}`, { method: "POST" });
    return /rule \\"upstreams/.test(await response.text()) ? "refused" : response.status;
  };
  for (const [rule, status] of [["anthropic", 200], ["openai, *.example.com", "refused"]]) {
    await team.admin("policy", "acme", "--upstreams", rule);
    assert.deepEqual([await statusOf(via), await statusOf("/v1/messages")], [status, status]);
  }
});

Deno.test("a mode outside the rule is refused, and the default gives way to it", async () => {
  await using team = await governed(["--modes", "record"]);
  const refused = await team.answer("/v1/messages", {}, { "x-caveman-mode": "compress" });
  assert.match(refused, /^403 .*rule \\"modes/);
  assert.deepEqual(await team.send(team.gateway, team.key, logs(1)), [logs(1)[0].text]);
  await team.admin("policy", "acme", "--modes", "any");
  assert.match((await team.send(team.gateway, team.key, logs(1)))[0], /ccr_/);
});

Deno.test("a member's rate holds across replicas, and for nobody else", async () => {
  await using team = await governed(["--rate", "2"]);
  const [other, bob] = await Promise.all([team.replica(), team.member("acme", "bob")]);
  await team.send(team.gateway, team.key, []);
  // The minute must not end during the test.
  await team.postgres.query("update rates set minute = minute + 10");
  await team.send(other, team.key, []);
  const response = await post(team.gateway, team.key, []);
  const { error } = await response.json();
  assert.deepEqual([response.status, error.type], [429, "rate_limit_error"]);
  assert.match(error.message, /rule "rate"/);
  assert.ok(response.headers.get("retry-after") > 0);
  await team.send(other, bob, []);
  await team.postgres.query("update rates set minute = minute - 20");
  await team.send(other, team.key, []);
});

Deno.test("past a member's budget new results go whole for good, and views stay", async () => {
  await using team = await governed([]);
  const [view] = await team.send(team.gateway, team.key, logs(1));
  const [{ bytes }] = await team.admin("list", "acme");
  await team.admin("member", "acme", "ann", "--budget", String(bytes + 10));
  const sent = [view, logs(2)[0].text];
  assert.deepEqual(await team.send(team.gateway, team.key, logs(1, 2)), sent);
  await team.admin("member", "acme", "ann", "--budget", "default");
  assert.deepEqual(await team.send(await team.replica(), team.key, logs(1, 2)), sent);
  assert.equal(
    (await (await ask(team.gateway, team.key, "totals")).json()).reasons["store-full"],
    1,
  );
});

Deno.test("retention goes by last use, in the organisations that ask for it", async () => {
  await using team = await governed([]);
  const keeper = await team.member("archive", "bob");
  const talks = [[team.key, logs(1)], [team.key, logs(2)], [keeper, logs(3)]];
  for (const [key, turns] of talks) await team.send(team.gateway, key, turns);
  await team.postgres.query(
    "update conversations set used_at = 0; update originals set used_at = 0",
  );
  await team.send(team.gateway, team.key, logs(1));
  const totals = async () => (await ask(team.gateway, team.key, "totals")).json();
  const before = await totals();
  await team.postgres.query("update requests set at = 0");
  await team.admin("policy", "acme", "--retention", "30d");
  const { conversations, originals } = await team.admin("prune");
  assert.deepEqual([conversations, originals], [1, 1]);
  const kept = async ([key, [{ text }]]) =>
    await (await ask(team.gateway, key, `originals/${handleOf(text)}`)).text() === text;
  assert.deepEqual(await Promise.all(talks.map(kept)), [true, false, true]);
  assert.deepEqual([before.requests, await totals()], [3, before]);
});
