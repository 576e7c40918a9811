import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { handleOf } from "../../engine/ccr/handle.ts";
import { Desk } from "../support/desk.ts";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { serviceLog, shell } from "../support/samples.ts";
import { ask, post, startTeam } from "./support/team.ts";

const [anthropic] = DIALECTS;
const JOBS = JSON.stringify(Array.from({ length: 9 }, (_, i) => ({ name: `job-${i}`, tries: i })));
const packed = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** A team with one replica, and the desk of a member who uses it. */
async function withMember(replicaOptions) {
  const team = await startTeam();
  const key = await team.member("acme", "ann");
  const gateway = await team.replica(replicaOptions);
  const desk = new Desk();
  await desk.run(["login", gateway.url], { stdin: key });
  const close = team[Symbol.asyncDispose];

  /** Launches a program, and does `work` with its base URL meanwhile. Returns the exit line. */
  async function launch(work, env) {
    const launcher = desk.spawn(["run", "--", "sh", "-c", 'echo "$ANTHROPIC_BASE_URL"; cat'], {
      cwd: desk.project,
      env: { CAVE_GATEWAY_URL: gateway.url, ...env },
    });
    const { value } = await launcher.stdout.getReader().read();
    await work({ url: new TextDecoder().decode(value).trim() }).finally(() =>
      launcher.stdin.close()
    );
    return (await Promise.all([new Response(launcher.stderr).text(), launcher.status]))[0];
  }
  const dispose = () => close().finally(() => desk[Symbol.dispose]());
  return Object.assign(team, { key, gateway, desk, launch, [Symbol.asyncDispose]: dispose });
}

Deno.test("what a member, their project or the gateway excludes goes whole and unstored", async () => {
  await using team = await withMember({ env: { CAVEMAN_EXCLUDE: "audit *" } });
  const calls = ["vault-é log", "billing log", "audit log", "other log"]
    .map((command, i) => shell(command, serviceLog(i + 1)));
  team.desk.write("home/config.json", '{"think":{"exclude":["vault-é *"]}}');
  team.desk.write("project/.caveman.json", '{"think":{"exclude":["billing *"],"toon":false}}');
  await team.launch(async (relay) => {
    const sent = await team.send(relay, "", [[...calls, shell("curl localhost/jobs", JOBS)]]);
    assert.deepEqual(calls.map(({ text }, i) => sent[i] === text), [true, true, true, false]);
    assert.equal(sent[4], JOBS);
  });
  const { path, headers } = team.provider.received[0];
  assert.equal(path, anthropic.path);
  assert.doesNotMatch(String([...headers]), /caveman|cave_/);
  const stored = calls.map(({ text }) =>
    ask(team.gateway, team.key, `originals/${handleOf(text)}`)
  );
  assert.deepEqual((await Promise.all(stored)).map(({ status }) => status), [404, 404, 404, 200]);

  const [toon] = await team.send(team.gateway, team.key, [shell("curl localhost/jobs", JOBS)]);
  assert.match(toon, /\[9\]\{name,tries\}/);
});

Deno.test("a request's settings turn nothing on, and unreadable ones are refused", async () => {
  await using team = await withMember({ env: { CAVEMAN_TOON: "false" } });
  const turns = [shell(`curl localhost/jobs?${"a".repeat(5000)}`, JOBS)];
  const think = (value) => ({ "x-caveman-think": value });
  const stars = `${"*a".repeat(40)}*b`;
  const wanted = think(packed({ toon: true, exclude: [stars] }));
  assert.deepEqual(await team.send(team.gateway, team.key, turns, wanted), [JOBS]);
  for (
    const [value, says] of [
      ["vault *", /base64url/],
      [packed({ exclude: "vault *" }), /list of patterns/],
      [packed({ excludes: ["vault *"] }), /takes only/],
      [packed({ exclude: ["x".repeat(6000)] }), /over 5120 bytes/],
    ]
  ) {
    const response = await post(team.gateway, team.key, turns, think(value));
    assert.match((await response.json()).error.message, says);
    assert.equal(response.status, 400);
  }
  assert.equal(team.provider.received.length, 1);
});

Deno.test("the exit line counts the requests that did not get through, and says why", async () => {
  await using team = await withMember();
  const statusOf = async ({ url }, model) => {
    const body = JSON.stringify({ ...anthropic.request([], TOOLS), model });
    const response = await fetch(url + anthropic.path, { method: "POST", body });
    return (await response.json()).error ? response.status : "answered";
  };
  await team.admin("policy", "acme", "--models", "approved");
  assert.match(
    await team.launch(async (relay) => assert.equal(await statusOf(relay, "other"), 403)),
    /^caveman: 1 request did not get through the team's gateway: .*rule "models"[^\n]*\n$/,
  );
  assert.match(
    await team.launch(async (relay) => {
      for (const model of ["approved", "one", "two"]) await statusOf(relay, model);
    }),
    /over 1 request, .* 2 requests did not get through .* The last: .*allow "two"/,
  );
  assert.match(
    await team.launch(async (relay) => {
      await team.gateway.stop();
      assert.equal(await statusOf(relay, "approved"), 502);
    }),
    /1 request did not get through the team's gateway: cannot reach/,
  );
});
