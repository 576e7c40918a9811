import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { handleOf } from "../../engine/ccr/handle.ts";
import { assertOneLine } from "../support/cli.ts";
import { DIALECTS } from "../support/dialects.ts";
import { openStream } from "../support/provider.ts";
import { serviceLog, shell } from "../support/samples.ts";
import { PASSWORD, watchedLine } from "./support/postgres.ts";
import { ask, post, startTeam } from "./support/team.ts";

const [anthropic] = DIALECTS;
const logs = (count, from = 1) =>
  Array.from({ length: count }, (_, i) => shell(`kubectl logs pod-${i}`, serviceLog(from + i)));
/** A replica with this setting would send every new result whole. */
const LEAVES_ALL = { CAVEMAN_EXCLUDE: "*" };

async function eventually(condition) {
  for (let tries = 0; !await condition(); tries++) {
    assert.ok(tries < 300, "it never came true");
    await delay(100);
  }
}

async function assertRetryable(response) {
  const { error } = await response.json();
  assert.deepEqual([response.status, response.headers.has("retry-after")], [503, true]);
  assert.match(error.message, /database/);
}

Deno.test("replicas that start together migrate once, and refuse a newer database", async () => {
  await using team = await startTeam();
  for (const { url } of await Promise.all([1, 2, 3].map(() => team.replica()))) {
    for (const path of ["healthz", "readyz"]) {
      assert.deepEqual(await (await fetch(`${url}/${path}`)).json(), { status: "ok" });
    }
  }
  assert.equal(await team.postgres.query("select version from caveman_migrations"), "1");
  await team.postgres.query("insert into caveman_migrations values (2)");
  assertOneLine(await team.cli.run(["start", "--database", team.postgres.url]), 1, /Upgrade/);
});

Deno.test("a conversation keeps its prefix across two replicas, one killed midway", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const replicas = await Promise.all([team.replica(), team.replica()]);
  const turns = logs(10);
  let before = [];
  for (let n = 1; n <= turns.length; n++) {
    if (n === 6) await replicas[0].stop("SIGKILL");
    if (n === 8) replicas[0] = await team.replica();
    const replica = replicas[n === 6 ? 1 : n % 2];
    const sent = await team.send(replica, key, turns.slice(0, n));
    assert.deepEqual(sent.slice(0, -1), before);
    before = sent;
  }
  for (const [i, view] of before.entries()) {
    const [handle] = /ccr_[\da-f]{32}/.exec(view);
    for (const replica of replicas) {
      assert.equal(await (await ask(replica, key, `originals/${handle}`)).text(), turns[i].text);
    }
  }
});

Deno.test("replicas that race on a new result send one view, though they would differ", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const replicas = await Promise.all([team.replica(), team.replica({ env: LEAVES_ALL })]);
  // While the member's row is locked, both read that nothing is decided, and wait to write.
  const waiting = "select count(*) from pg_stat_activity where wait_event_type = 'Lock'";
  const lock = team.postgres.query(`do $$ begin
    perform from members for no key update;
    for i in 1..1000 loop
      perform pg_stat_clear_snapshot(), pg_sleep(0.02);
      if (${waiting}) = 2 then return; end if;
    end loop;
    raise 'the replicas did not race';
  end $$`);
  await eventually(() =>
    team.postgres.query("select 1 from pg_stat_activity where wait_event = 'PgSleep'")
  );
  await Promise.all([lock, ...replicas.map((replica) => team.send(replica, key, logs(1)))]);
  const [one, other] = team.provider.received;
  assert.equal(one.text, other.text);
});

Deno.test("with the database down the answer is a retryable 503, and service resumes", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const [warm, cold] = await Promise.all([team.replica(), team.replica()]);
  const first = await team.send(warm, key, logs(1));
  await team.postgres.stop();
  await Promise.all([
    ...[warm, cold].map((replica) => post(replica, key, logs(2)).then(assertRetryable)),
    fetch(`${warm.url}/readyz`).then(assertRetryable),
  ]);
  assert.equal((await (await fetch(`${warm.url}/healthz`)).json()).status, "ok");
  assert.equal(team.provider.received.length, 1);

  await team.postgres.start();
  for (const replica of [cold, warm]) {
    await eventually(async () => (await (await fetch(`${replica.url}/readyz`)).json()).status);
    assert.deepEqual((await team.send(replica, key, logs(2))).slice(0, 1), first);
  }
  await eventually(async () => (await (await ask(warm, key, "totals")).json()).requests === 3);
  const { log } = await warm.stop();
  assert.match(log, /The database failed/);
  assert.ok(!log.includes(PASSWORD) && !log.includes(key));
});

Deno.test("views that cannot be read are a 503, also when the key can be", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const replica = await team.replica();
  const first = await team.send(replica, key, logs(1));
  await team.postgres.query("alter table views rename to elsewhere");
  for (const count of [1, 2]) await assertRetryable(await post(replica, key, logs(count)));
  await team.postgres.query("alter table elsewhere rename to views");
  assert.deepEqual((await team.send(replica, key, logs(2))).slice(0, 1), first);
  assert.equal(team.provider.received.length, 2);
});

Deno.test("a write whose answer is lost is a 503, and the retry sends what was written", async () => {
  await using team = await startTeam();
  using line = watchedLine(team.postgres);
  const key = await team.member("acme", "ann");
  const replica = await team.replica({ database: line.url });
  const turns = logs(1);
  line.loseAnswerTo(handleOf(turns[0].text));
  await assertRetryable(await post(replica, key, turns));
  assert.equal(team.provider.received.length, 0);
  assert.equal(await team.postgres.query("select count(text) from views"), "1");
  assert.match((await team.send(replica, key, turns))[0], /ccr_/);
});

Deno.test("a replica's memory gives way to the database", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const [warm, cold] = await Promise.all([team.replica(), team.replica()]);
  await team.send(warm, key, logs(1));
  await team.postgres.query("delete from conversations; delete from originals");
  const sent = await team.send(cold, key, logs(2));
  assert.equal(sent[0], logs(1)[0].text);
  assert.deepEqual(await team.send(warm, key, logs(2)), sent);
});

Deno.test("SIGTERM lets a live stream finish, and records it", async () => {
  const stream = openStream();
  await using team = await startTeam({ answer: () => stream.response });
  const key = await team.member("acme", "ann");
  const replica = await team.replica();
  stream.write(anthropic.events[0]);
  const response = await post(replica, key, logs(1));
  const stopped = replica.stop();
  await eventually(() =>
    fetch(`${replica.url}/readyz`).then((each) => each.body.cancel(), () => true)
  );
  anthropic.events.slice(1).forEach(stream.write);
  stream.close();
  assert.equal(await response.text(), anthropic.events.join(""));
  assert.equal((await stopped).code, 0);
  assert.equal(await team.postgres.query("select output from requests"), "42");
});

Deno.test("no failure prints the database's password", async () => {
  await using team = await startTeam();
  const { url } = team.postgres;
  for (
    const [args, code, says] of [
      [["start", "--database", url.replace(PASSWORD, `${PASSWORD}x`)], 1, /authentication/],
      [["start", "--database", url.replace(PASSWORD, `1/${PASSWORD}`)], 1, /percent-encoded/],
      [["start", "--database", url.replace("postgres:", "mysql:")], 1, /postgres:\/\//],
      [["start", `--databse=${url}`], 2, /unknown option/],
      [["team", "list", "acme", url], 2, /too many/],
    ]
  ) {
    const run = await team.cli.run(args);
    assertOneLine(run, code, says);
    assert.ok(!run.stderr.includes(PASSWORD), run.stderr);
  }
});

Deno.test("a damaged original is never served, and the next result stores it again", async () => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const replica = await team.replica();
  const [first, second] = logs(2), path = `originals/${handleOf(first.text)}`;
  await team.send(replica, key, [[first, second]]);
  const damages = [
    `(select bytes from originals where handle = '${handleOf(second.text)}')`,
    "substring(bytes for 20)",
    "'rubbish'",
  ];
  for (const [i, bytes] of damages.entries()) {
    await team.postgres.query(
      `update originals set bytes = ${bytes} where handle = '${handleOf(first.text)}'`,
    );
    const response = await ask(replica, key, path);
    assert.match((await response.json()).error.message, /was damaged/);
    assert.equal(response.status, 404);
    await team.send(replica, key, [shell(`kubectl logs again-${i}`, first.text)]);
    assert.equal(await (await ask(replica, key, path)).text(), first.text);
  }
});
