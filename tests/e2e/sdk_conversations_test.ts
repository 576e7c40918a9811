import assert from "node:assert/strict";
import { testGateway } from "../support/gateway.ts";
import { openStream } from "../support/provider.ts";
import { ODD_LINE, serviceLog } from "../support/samples.ts";
import { SDKS } from "./support/sdks.ts";

const CALLS = [1, 2].map((seed) => ({ id: `call_${seed}`, input: { command: `./serve ${seed}` } }));
const OUTPUTS = { "./serve 1": serviceLog(1), "./serve 2": serviceLog(2) };
const RETRY_HEADERS = { "retry-after": "7", "retry-after-ms": "7000", "x-should-retry": "true" };

/** Runs a tool loop to its end, and returns all that the SDK showed of it. */
async function converse(sdk, url, onEvent = () => {}) {
  const events = [];
  const say = sdk.start(url, (event) => onEvent(events.push(JSON.parse(JSON.stringify(event)))));
  try {
    let input = await say("Run both.");
    for (const _ of CALLS) input = await say(OUTPUTS[input.command]);
    return { events };
  } catch ({ constructor, status, message, error, headers }) {
    const retry = headers &&
      Object.fromEntries(Object.keys(RETRY_HEADERS).map((name) => [name, headers.get(name)]));
    return { events, failure: { kind: constructor.name, status, message, error, retry } };
  }
}

/** Converses with the provider directly, then through the gateway. Both must look the same. */
async function compare(sdk, gateway, onEvent) {
  const direct = await converse(sdk, gateway.provider.url, onEvent);
  const sent = gateway.provider.received.splice(0);
  assert.deepEqual(await converse(sdk, gateway.url, onEvent), direct);
  const paths = (requests) => requests.map(({ path }) => path);
  assert.deepEqual(paths(gateway.provider.received), paths(sent));
  return { ...direct, sent };
}

for (const sdk of SDKS) {
  const { dialect } = sdk;
  const test = (name, fn) => Deno.test(`${sdk.name} SDK: ${name}`, fn);
  const resultsOf = ({ text }) => dialect.results(JSON.parse(text));

  test("a streamed tool conversation is the same, but for shorter results", async () => {
    const answer = (_, request) =>
      new Response(sdk.answer(CALLS[resultsOf(request).length]).join(""), {
        headers: { "content-type": "text/event-stream" },
      });
    await using gateway = testGateway({ dialect, answer });
    const { events, failure, sent } = await compare(sdk, gateway);
    assert.equal(failure, undefined);
    assert.match(JSON.stringify(events), /Done/);

    const [, second, third] = gateway.provider.received;
    const views = resultsOf(third);
    assert.deepEqual(resultsOf(second), views.slice(0, 1));
    let expected = sent[2].text;
    for (const [i, output] of Object.values(OUTPUTS).entries()) {
      assert(views[i].length < output.length / 10 && views[i].includes(ODD_LINE));
      expected = expected.replace(JSON.stringify(output), () => JSON.stringify(views[i]));
    }
    assert.equal(third.text, expected);

    const thrice = Object.entries(dialect.usage).map(([name, count]) => [name, count * 3]);
    assert.deepEqual((await gateway.ledger.totals()).usage, Object.fromEntries(thrice));
  });

  for (const [status, headers] of [[400, {}], [429, RETRY_HEADERS]]) {
    test(`a ${status} is the same error`, async () => {
      const answer = () => Response.json(sdk.error("Not now", status), { status, headers });
      await using gateway = testGateway({ dialect, answer });
      const { failure } = await compare(sdk, gateway);
      assert.equal(failure.status, status);
      assert.match(failure.message, /Not now/);
      // Google's errors have no headers. Its delay is in the body.
      if (status === 429 && sdk.name !== "Google") assert.deepEqual(failure.retry, RETRY_HEADERS);
    });
  }

  test("an error in mid-stream is the same error, after the same events", async () => {
    let stream;
    const answer = () => {
      (stream = openStream()).write(sdk.answer()[0]);
      return stream.response;
    };
    await using gateway = testGateway({ dialect, answer });
    const { events, failure } = await compare(sdk, gateway, (count) => {
      if (count > 1) return;
      stream.write(sdk.streamError("Overloaded"));
      stream.close();
    });
    assert.match(failure.message, /Overloaded/);
    assert.notEqual(events.length, 0);
  });
}
