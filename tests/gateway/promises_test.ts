import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { handleOf } from "../../engine/ccr/handle.ts";
import { DIALECTS } from "../support/dialects.ts";
import { testGateway, TOOLS } from "../support/gateway.ts";
import { quietPort } from "../support/ports.ts";
import { openStream } from "../support/provider.ts";
import { ODD_LINE, serviceLog, shell } from "../support/samples.ts";

const [first, second, third] = [1, 2, 3].map((seed) => shell(`./serve ${seed}`, serviceLog(seed)));
const sha256 = (data) => createHash("sha256").update(data).digest("hex");

for (const dialect of DIALECTS) {
  const test = (name, fn) => Deno.test(`${dialect.name}: ${name}`, fn);
  /** Spelled as no serialiser would spell it again. */
  const oddBody = (turns) =>
    JSON.stringify(dialect.request(turns, TOOLS), null, "\t")
      .replace("{", '{ "unknown" : [1.0, 1e3, 12345678901234567890, "\\u00e9\\/ é 🦴"],');

  test("only the bytes of a result change", async () => {
    await using gateway = testGateway({ dialect });
    const { text } = await gateway.relay(oddBody([first]));
    const [view] = dialect.results(JSON.parse(text));
    assert(view.length < first.text.length / 10 && view.includes(ODD_LINE));
    assert.equal(text, oddBody([{ ...first, text: view }]));
  });

  test("record mode's bytes hash the same, even after compression", async () => {
    await using gateway = testGateway({ dialect });
    await gateway.send([first]);
    await gateway.restart({ mode: "record" });
    const body = oddBody([first, second]);
    assert.equal(sha256((await gateway.relay(body)).bytes), sha256(body));
  });

  test("a result keeps its bytes across turns, restarts and settings", async () => {
    await using gateway = testGateway({ dialect });
    await gateway.send([first]);
    const before = await gateway.send([first, second]);
    assert(before.every((view) => view.includes("ccr_")));
    await gateway.restart({ engine: { exclude: ["Bash"] } });
    assert.deepEqual(await gateway.send([first, second, third]), [...before, third.text]);
    await gateway.restart();
    assert.deepEqual(await gateway.send([first, second, third]), [...before, third.text]);
  });

  test("a result first met further back stays as it is, even after a rewind", async () => {
    await using gateway = testGateway({ dialect });
    const [old, latest] = await gateway.send([first, second]);
    assert.equal(old, first.text);
    assert.notEqual(latest, second.text);
    await gateway.restart();
    assert.deepEqual(await gateway.send([first]), [first.text]);
  });

  test("the original is in the store before its view reaches the provider", async () => {
    let stored;
    await using gateway = testGateway({
      dialect,
      async answer(_, { text }) {
        stored = await gateway.engine.retrieve(text.match(/ccr_\w{32}/)[0]);
        return Response.json(dialect.reply);
      },
    });
    await gateway.send([first]);
    assert.equal(stored, first.text);
  });

  test("nothing is left out for a request that lacks the retrieve tool", async () => {
    await using gateway = testGateway({ dialect });
    assert.notEqual((await gateway.send([first]))[0], first.text);
    assert.deepEqual(await gateway.send([first], { tools: ["Bash"] }), [first.text]);
    await gateway.restart();
    assert.deepEqual(await gateway.send([first, second], { tools: ["Bash"] }), [
      first.text,
      second.text,
    ]);
  });

  test("retrieved text is never shortened again", async () => {
    await using gateway = testGateway({ dialect });
    await gateway.send([first]);
    const retrieval = { name: TOOLS[1], input: { handle: handleOf(first.text) }, text: first.text };
    assert.equal((await gateway.send([first, retrieval]))[1], first.text);
  });

  test("a file that the agent may edit stays whole", async () => {
    await using gateway = testGateway({ dialect });
    const text = JSON.stringify(
      Array.from({ length: 300 }, (_, id) => ({ id, on: true })),
      null,
      2,
    );
    assert.deepEqual(await gateway.send([shell("make && cat flags.json", text)]), [text]);
  });

  test("a full store sends the original, and keeps old views and handles", async () => {
    await using gateway = testGateway({ dialect });
    const [view] = await gateway.send([first]);
    await gateway.restart({ budget: 1 });
    assert.deepEqual(await gateway.send([first, second]), [view, second.text]);
    assert.equal(await gateway.engine.retrieve(handleOf(first.text)), first.text);
    assert.match(gateway.warnings.join(), /caveman prune/);
    assert.equal((await gateway.ledger.totals()).reasons["store-full"], 1);
  });

  if (dialect.countingPath) {
    test("token counting sees the same views, and is not billed", async () => {
      await using gateway = testGateway({ dialect });
      const counted = await gateway.send([first], { path: dialect.countingPath });
      assert.notEqual(counted[0], first.text);
      assert.deepEqual(await gateway.send([first]), counted);
      assert.equal((await gateway.ledger.totals()).requests, 1);
    });
  }

  test("a stream's first event arrives before the upstream has finished", async () => {
    const stream = openStream(dialect.streamHeaders);
    await using gateway = testGateway({ dialect, answer: () => stream.response });
    const [head, ...rest] = dialect.events;
    stream.write(head);
    const { body } = await gateway.post(oddBody([first]));
    const reader = body.getReader();
    assert.deepEqual((await reader.read()).value, await new Blob([head]).bytes());
    rest.forEach(stream.write);
    stream.close();
    reader.releaseLock();
    assert.deepEqual(
      await new Blob(await Array.fromAsync(body)).bytes(),
      await new Blob(rest).bytes(),
    );
    assert.deepEqual((await gateway.ledger.totals()).usage, dialect.usage);
  });

  test("the ledger has the provider's usage, a net saving, and no prompt or key", async () => {
    await using gateway = testGateway({ dialect });
    await gateway.send([first], { headers: { authorization: "Bearer secret-key" } });
    assert.equal(gateway.provider.received[0].headers.get("authorization"), "Bearer secret-key");
    const totals = await gateway.ledger.totals();
    assert.deepEqual([totals.usage, totals.shortened], [dialect.usage, 1]);
    assert(totals.savedTokens > 5000);
    await gateway.restart();
    for (const { name } of Deno.readDirSync(gateway.home)) {
      const file = Deno.readTextFileSync(`${gateway.home}/${name}`);
      assert.doesNotMatch(file, /secret-key|private prompt|api\/orders/, name);
    }
  });

  test("an unreachable upstream gets a 502 in the provider's shape", async () => {
    const upstreams = { [dialect.upstream]: `http://127.0.0.1:${quietPort()}/?key=secret` };
    await using gateway = testGateway({ dialect, upstreams });
    const response = await gateway.post(oddBody([first]));
    assert.equal(response.status, 502);
    const message = dialect.errorMessage(await response.json());
    assert.match(message, /cannot reach 127\.0\.0\.1/);
    assert.doesNotMatch(message, /secret/);
  });
}
