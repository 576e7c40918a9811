import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { handleOf } from "../../engine/ccr/handle.ts";
import { tallyOf } from "../../gateway/evidence/tally.ts";
import { assertOneLine, noisyLog } from "../support/cli.ts";
import { request } from "../support/dashboard.ts";
import { Desk } from "../support/desk.ts";
import { mockProvider } from "../support/provider.ts";
import { KEY, memberDesk, mockTeam } from "../support/team_client.ts";

const LOG = noisyLog(3000);

Deno.test("a checked key is saved privately for one gateway, however that is spelled", async () => {
  await using team = mockTeam();
  await using other = mockTeam();
  using desk = new Desk();
  const logins = join(desk.home, "logins");
  assertOneLine(await desk.run(["login", team.url], { stdin: "cave_wrong" }), 1, /unknown/);
  assertOneLine(await desk.run(["login", team.url], { stdin: `key: ${KEY}` }), 1, /not a key/);
  assert.ok(!existsSync(logins));

  const spelled = `${team.url.replace("http://127.0.0.1", "HTTP://LocalHost")}/`;
  const { stdout } = await desk.run(["login", spelled], { stdin: `\uFEFF${KEY}\r\n` });
  assert.match(stdout, /^Logged in to acme as ann \(member\)/);
  assert.equal(Deno.statSync(join(logins, readdirSync(logins)[0])).mode & 0o777, 0o600);
  const status = await desk.caveman(["status"], { CAVE_GATEWAY_URL: team.url });
  assert.match(status.stdout, /Team +ann \(member\) in acme\n.*\nTeam saved +yours: 12,345 tokens/);
  assert.ok(!status.stdout.includes(KEY));

  const stats = ({ url }) => desk.caveman(["stats", "--team"], { CAVE_GATEWAY_URL: url });
  assertOneLine(await stats(other), 1, /No key is saved/);
  assert.deepEqual(other.received, []);
  await desk.run(["login", "--remove", team.url]);
  assertOneLine(await stats(team), 1, /No key is saved/);
});

Deno.test("a key is never taken from arguments, sent in the clear, or redirected", async () => {
  await using team = mockTeam();
  await using moved = mockProvider(() => Response.redirect(`${team.url}/caveman/v1/me`));
  await using page = mockProvider(() => new Response("<h1>Sign in</h1>"));
  using desk = new Desk();
  const login = (...args) => desk.run(["login", ...args], { stdin: KEY });
  for (const args of [[team.url, KEY], [team.url, `--key=${KEY}`], [`${team.url}/k/${KEY}`]]) {
    const run = await login(...args);
    assertOneLine(run, 2, /key/);
    assert.ok(!run.stderr.includes(KEY));
  }
  assertOneLine(await login("http://team.test"), 2, /https/);
  assertOneLine(
    await desk.caveman(["claude"], { CAVE_GATEWAY_URL: "http://team.test" }),
    1,
    /https/,
  );
  assertOneLine(await login(moved.url), 1, /redirects/);
  assertOneLine(await login(page.url), 1, /did not answer as a team's gateway/);
  assert.deepEqual(team.received, []);
});

Deno.test("a project's file cannot choose the gateway", async () => {
  using desk = new Desk();
  desk.write("project/.caveman.json", '{"gateway":{"url":"https://team.test"}}');
  const { stdout, stderr } = await desk.caveman(["config", "get", "gateway.url"]);
  assert.equal(stdout, "off\n");
  assert.match(stderr, /"gateway.url" is ignored/);
});

Deno.test("retrieval asks the team for what the home lacks, and checks the bytes", async () => {
  const [handle, altered] = [handleOf(LOG), handleOf("other")];
  await using team = mockTeam({ [`originals/${handle}`]: LOG, [`originals/${altered}`]: "wrong" });
  using desk = await memberDesk(team);
  const retrieve = (...args) => desk.caveman(["tools", "retrieve", ...args]);
  assert.equal((await retrieve(handle)).stdout, LOG);
  assert.match((await retrieve(handle, "--query=checksum")).stdout, /1501: .*mismatch/);
  assert.match((await retrieve(handle, "--page=2")).stdout, /page 2 of \d/);
  assertOneLine(await retrieve(altered), 1, /did not answer/);
  assertOneLine(await retrieve(handleOf("absent")), 1, /Nothing is stored/);

  const asked = team.received.length;
  const local = await desk.json(["tools", "compress"], { stdin: noisyLog() });
  assert.equal((await retrieve(local.handle)).stdout, noisyLog());
  assert.equal(team.received.length, asked);
});

Deno.test("reports with --team show the gateway's figures, and no content", async () => {
  const { tally } = tallyOf(request({ member: "ann", model: "claude-sonnet-4-5" }));
  const tallies = [{ ...tally, requests: 30, input: 3_000_000 }];
  await using team = mockTeam({ tallies: { tallies, details: [] } });
  using desk = await memberDesk(team);
  const stats = await desk.caveman(["stats", "--team", "--by=member", "--since=2020-01-02"]);
  assert.match(stats.stdout, /^ann +30 /m);
  assert.match(stats.stderr, /your own/);
  assert.equal(team.received.at(-1).path, "/caveman/v1/tallies?since=2020-01-02");
  assert.equal((await desk.json(["stats"])).total.requests.value, 0);
  assert.match((await desk.caveman(["score", "--team"])).stdout, /^Cave Score: \d+/);
  assert.match(
    (await desk.caveman(["plan", "--team"])).stdout,
    /^What to change.*\n\n1\. The cache/,
  );

  const child = desk.spawn(["dashboard", "--team"]);
  await using _ = { [Symbol.asyncDispose]: () => (child.kill(), child.stdin.close()) };
  const { value: line } = await child.stdout.getReader().read();
  const { origin, hash } = new URL(new TextDecoder().decode(line));
  const headers = { authorization: `Bearer ${hash.slice(1)}` };
  const ask = async (name) => (await fetch(`${origin}/api/${name}`, { headers })).json();
  const report = await ask("report");
  assert.deepEqual([report.stats.total.requests.value, report.hasContent], [30, false]);
  assert.match((await ask("views")).error, /nothing at this address/);
});

Deno.test("a launch's statusline shows the saving at the team's gateway", async () => {
  await using team = mockTeam();
  using desk = await memberDesk(team);
  const env = { CAVE_GATEWAY_URL: team.url, CAVEMAN_OUTER_URL: team.url };
  const { stdout } = await desk.run(["hook", "statusline"], { env, stdin: '{"session_id":"s1"}' });
  assert.match(stdout, /saved ~12\.3k tokens/);
  assert.equal(team.received.at(-1).path, "/caveman/v1/totals?session=s1");
});
