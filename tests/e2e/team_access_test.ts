import assert from "node:assert/strict";
import { request } from "node:http";
import { handleOf } from "../../engine/ccr/handle.ts";
import { assertOneLine } from "../support/cli.ts";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { serviceLog, shell } from "../support/samples.ts";
import { ask, post, startTeam } from "./support/team.ts";

const [anthropic] = DIALECTS;
const turns = [shell("kubectl logs api", serviceLog())];
const ORIGINAL = `originals/${handleOf(turns[0].text)}`;
const body = JSON.stringify(anthropic.request(turns, TOOLS));
const json = async (...args) => (await ask(...args)).json();

Deno.test("a missing, revoked or unknown key gets nothing from any endpoint", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann", "--role", "admin");
  const replica = await team.replica();
  await team.send(replica, key, turns, { "x-caveman-launch": "one" });
  const { id, key: revoked } = await team.admin("key", "acme", "ann");
  assert.equal(await (await ask(replica, revoked, ORIGINAL)).text(), turns[0].text);
  await team.admin("revoke", id);

  const stored = await team.postgres.query("select hash from keys where revoked_at is null");
  const paths = [
    ...["me", ORIGINAL, "tallies", "totals?launch=one", "other"].map((end) => `/caveman/v1/${end}`),
    ...DIALECTS.map(({ path }) => path),
    `/via/${team.provider.url.replace(":/", "")}/v1/messages`,
    ...["/", "/anthropic/v1/models", "/.well-known/caveman"],
  ];
  for (const bad of ["", revoked, `cave_${"0".repeat(64)}`, stored, `cave_${stored}`]) {
    for (const path of paths) {
      for (const init of [{}, { method: "POST", body: "{}" }]) {
        for (const [base, headers] of [["", { "x-caveman-key": bad }], [`/k/${bad}`, {}]]) {
          const response = await fetch(replica.url + base + path, { ...init, headers });
          assert.match(await response.text(), /needs a key|unknown or revoked/);
          assert.equal(response.status, 401);
        }
      }
    }
  }
  assert.equal(team.provider.received.length, 1);
  const me = { organisation: "acme", member: "ann", role: "admin", takesThink: true };
  assert.deepEqual(await json(replica, key, "me"), me);

  await team.admin("remove", "acme", "ann");
  assert.match((await json(replica, key, "me")).error.message, /revoked/);
  assert.equal(await team.postgres.query("select from originals union select from views"), "");
});

Deno.test("content is its member's alone, and figures are the organisation's", async () => {
  await using team = await startTeam();
  const ann = await team.member("acme", "Ann");
  const [bob, boss, rival] = await Promise.all([
    team.member("acme", "bob"),
    team.member("acme", "boss", "--role", "admin"),
    team.member("acme-two", "ann", "--role", "admin"),
  ]);
  const replica = await team.replica();
  const labels = { "x-caveman-launch": "one", "x-claude-code-session-id": "s" };
  await team.send(replica, ann, turns, labels);

  for (const key of [bob, boss, rival]) {
    const response = await ask(replica, key, ORIGINAL);
    assert.match((await response.json()).error.message, /Nothing is stored/);
    assert.equal(response.status, 404);
    for (const query of ["launch=one", "session=s", ""]) {
      assert.equal((await json(replica, key, `totals?${query}`)).requests, 0);
    }
  }
  const seenBy = async (key, query = "") => {
    const { tallies, details } = await json(replica, key, `tallies${query}`);
    return [...tallies, ...details].map(({ member }) => member);
  };
  for (const key of [ann, boss]) assert.deepEqual(await seenBy(key), ["ann", "ann"]);
  for (const key of [bob, rival]) assert.deepEqual(await seenBy(key), []);
  assert.deepEqual(await seenBy(boss, "?since=2999-01-01"), []);
  const { requests, shortened, session } = await json(replica, ann, "totals?launch=one");
  assert.deepEqual([requests, shortened, session], [1, 1, "s"]);

  // The replica holds Ann's view of this very result, whose handle Bob could not retrieve.
  const [first] = await team.send(replica, bob, [...turns, shell("true", "done")]);
  assert.equal(first, turns[0].text);
});

Deno.test("our key and labels stay here, and the provider's key passes unstored", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const replica = await team.replica();
  const labels = { agent: "pi", project: "/work/naïve\0", launch: "two", mode: "record" };
  const packed = new TextEncoder().encode(JSON.stringify(labels))
    .toBase64({ alphabet: "base64url", omitPadding: true });
  const send = (path, headers) => fetch(replica.url + path, { method: "POST", body, headers });

  await team.send(replica, key, turns, { "x-api-key": "sk-ant-own", "x-caveman-agent": "claude" });
  await (await send(`/k/${key}/o/${packed}/v1/messages`)).bytes();
  const [byHeader, byPath] = team.provider.received;
  assert.equal(byHeader.headers.get("x-api-key"), "sk-ant-own");
  assert.doesNotMatch(String([...byHeader.headers]), /caveman|cave_/);
  assert.deepEqual([byPath.path, byPath.text], ["/v1/messages", body]);
  const { tallies } = await json(replica, key, "tallies");
  assert.deepEqual(tallies.map(({ agent, project }) => agent + project).sort(), [
    "claude",
    "pi/work/naïve\ufffd",
  ]);

  for (
    const [path, headers, says] of [
      [`/k/${key}/v1/messages`, { authorization: `Bearer ${key}` }, /also in authorization/],
      [`/k/${key}/k/${key}/v1/messages`, {}, /also in the address/],
      [`/k/${key}/o/oops/v1/messages`, {}, /base64url/],
      [`/k/${key}/v1/messages`, { "x-caveman-mode": "loud" }, /mode must be/],
    ]
  ) {
    const response = await send(path, headers);
    assert.match((await response.json()).error.message, says);
    assert.equal(response.status, 400);
  }
  assert.equal(team.provider.received.length, 2);
  const kept = (await replica.stop()).log + await team.postgres.dump();
  assert.ok(kept.includes("acme/ann"));
  for (const secret of [key, "sk-ant-own", "a private prompt"]) assert.ok(!kept.includes(secret));
});

Deno.test("a redirect is not passed on, as the client would follow it with our key", async () => {
  const answer = ({ url }) => Response.redirect(new URL("/moved", url), 307);
  await using team = await startTeam({ answer });
  const response = await post(await team.replica(), await team.member("acme", "ann"), turns);
  assert.match((await response.json()).error.message, /redirect/);
  assert.deepEqual([response.status, team.provider.received.length], [502, 1]);
});

Deno.test("a gateway serves other machines only with keys", async () => {
  await using team = await startTeam();
  assertOneLine(await team.cli.run(["start", "--host", "0.0.0.0"]), 1, /only on loopback/);
  const key = await team.member("acme", "ann");
  const replica = await team.replica({ args: ["--host", "127.0.0.2"] });
  assert.match(replica.url, /^http:\/\/127\.0\.0\.2:/);
  const headers = { host: "caveman.example", "x-caveman-key": key };
  const response = await new Promise((resolve) =>
    request(`${replica.url}/v1/messages`, { method: "POST", headers }, resolve).end(body)
  );
  await response.toArray();
  assert.equal(response.statusCode, 200);
});

Deno.test("caveman team lists what it made, and names what is wrong", async () => {
  await using team = await startTeam();
  await team.member("acme", "ann@example.com", "--role", "Admin", "--budget", "1 MB");
  await team.admin("member", "ACME", "ann@example.com", "--rate", "5", "--budget", "default");
  const [{ keys, ...ann }] = await team.admin("list", "acme");
  assert.deepEqual(ann, {
    name: "ann@example.com",
    role: "admin",
    rate: 5,
    budget: null,
    bytes: 0,
  });
  const env = { CAVEMAN_DATABASE_URL: team.postgres.url };
  const run = (...args) => team.cli.run(["team", ...args], { env });
  assert.match((await run("list", "acme")).stdout, new RegExp(`admin +5 +default +0 B +${keys}`));
  assert.match((await run("list")).stdout, /acme +1 +0 B/);
  assert.match((await run("policy", "acme", "--retention", "2w")).stdout, /retention +14d/);
  assertOneLine(await run("create", "acme"), 1, /already exists/);
  assertOneLine(await run("create", "a/b"), 1, /letters, digits/);
  assertOneLine(await run("member", "acne", "bob"), 1, /no organisation/);
  assertOneLine(await run("key", "acme", "bob"), 1, /no member/);
  assertOneLine(await run("revoke", "0"), 1, /no such key/);
  assertOneLine(await run("policy", "acme", "--models", ""), 2, /--models must be/);
  assertOneLine(await team.cli.run(["team", "list"]), 2, /CAVEMAN_DATABASE_URL/);
});
