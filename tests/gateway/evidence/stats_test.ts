import assert from "node:assert/strict";
import manifest from "../../../deno.json" with { type: "json" };
import { CATALOGUE, Prices } from "../../../gateway/evidence/prices.ts";
import { SqliteLedger } from "../../../gateway/evidence/sqlite_ledger.ts";
import { statsOf } from "../../../gateway/evidence/stats.ts";
import { assertOneLine, Cli } from "../../support/cli.ts";
import { DIALECTS, USAGE } from "../../support/dialects.ts";
import { testGateway } from "../../support/gateway.ts";
import { openStream } from "../../support/provider.ts";
import { ODD_LINE, serviceLog, shell } from "../../support/samples.ts";

const RATES = { input: 10, output: 50, cacheRead: 1, cacheWrite: 12, cacheWriteLong: 20 };
const usage = (more) => ({
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cacheWriteLong: 0,
  output: 0,
  ...more,
});
const saving = (more) => ({
  fresh: 0,
  carried: 0,
  toolTokens: 0,
  retrievals: 0,
  views: [],
  reasons: {},
  ...more,
});
const entry = (more) => ({
  at: Date.UTC(2027, 0, 2, 12),
  protocol: "p",
  endpoint: "inference",
  mode: "compress",
  status: 200,
  model: "mine",
  ...more,
});
const micro = ({ value }) => Math.round(value * 1e6);

/** A home whose ledger has these requests, and whose model `mine` has RATES. */
async function homeWith(...entries) {
  const cli = new Cli();
  cli.write("home/prices.json", `\ufeff${JSON.stringify({ mine: RATES })}`);
  await using ledger = new SqliteLedger(`${cli.home}/ledger.db`);
  await ledger.record(...entries.map(entry));
  return cli;
}

async function totalOf(...entries) {
  using cli = await homeWith(...entries);
  await using ledger = new SqliteLedger(`${cli.home}/ledger.db`);
  return statsOf(await ledger.tallies(), new Prices({ mine: RATES })).total;
}

for (const dialect of DIALECTS) {
  Deno.test(`${dialect.name}: totals are the provider's usage exactly, streamed or not`, async () => {
    const stream = openStream(dialect.streamHeaders);
    dialect.events.forEach(stream.write);
    stream.close();
    const answers = [stream.response, Response.json(dialect.reply)];
    await using gateway = testGateway({ dialect, answer: () => answers.shift() });
    for (const seed of [1, 2]) await gateway.send([shell("./serve", serviceLog(seed))]);
    const { total } = statsOf(await gateway.ledger.tallies(), new Prices());
    const { input, cacheRead, cacheWrite, output } = dialect.usage ?? USAGE;
    assert.deepEqual(
      [total.inputTokens, total.cacheReadTokens, total.cacheWriteTokens, total.outputTokens].map((
        { value },
      ) => value / 2),
      [input + cacheRead + cacheWrite, cacheRead, cacheWrite, output],
    );
  });
}

Deno.test("a saving is priced as the cache would have billed it, less our tool", async () => {
  const saved = saving({ fresh: 1000, carried: 5100, toolTokens: 100 });
  const priced = async (more) =>
    micro((await totalOf({ saving: saved, usage: usage(more) })).saved);
  assert.equal(await priced({ cacheRead: 9000, cacheWrite: 500 }), 5000 * 1 + 1000 * 12);
  assert.equal(await priced({ cacheRead: 9000, input: 500 }), 5000 * 1 + 1000 * 10);
  assert.equal(await priced({ cacheWrite: 9500, cacheWriteLong: 9500 }), 6000 * 20);
});

Deno.test("a request that only retrieves is a loss of its whole input", async () => {
  const retrieval = saving({ carried: 5000, fresh: -300, retrievals: 1, onlyRetrieves: true });
  const { saved, savedTokens } = await totalOf({
    saving: retrieval,
    usage: usage({ cacheRead: 9000, cacheWrite: 300 }),
  });
  assert.deepEqual([micro(saved), savedTokens.value], [-9000 - 300 * 12, -9300]);
});

Deno.test("record mode saves nothing", async () => {
  await using gateway = testGateway({ mode: "record" });
  await gateway.send([shell("./serve", serviceLog())]);
  assert.equal(statsOf(await gateway.ledger.tallies(), new Prices()).total.savedTokens.value, 0);
});

Deno.test("missing usage is unknown, and an unknown model is unpriced and counted apart", async () => {
  assert.deepEqual((await totalOf({})).spend, { value: null, basis: "provider-reported" });
  const { spend, unpriced } = await totalOf({ usage: usage({ output: 2 }) }, {
    model: "other",
    usage: usage({ output: 9 }),
  });
  assert.deepEqual([micro(spend), unpriced.value], [100, 1]);
});

Deno.test("the catalogue prices a model under a host's spelling, and a long request higher", () => {
  const rate = (model, tier) => new Prices().ratesOf(model, "2027-01-02", tier)?.input;
  assert.deepEqual([rate("claude-sonnet-4-5", 128_000), rate("claude-sonnet-4-5[1m]", 200_000)], [
    3,
    6,
  ]);
  assert(
    rate("us.anthropic.claude-sonnet-4-5-20250929-v1:0") > 0 &&
      rate("anthropic/claude-sonnet-4.5") > 0,
  );
  assert.equal(manifest.imports[CATALOGUE.name], `npm:${CATALOGUE.name}@${CATALOGUE.version}`);
});

Deno.test("stats breaks figures down, shows faults and losses, and gives every number a basis", async () => {
  using cli = await homeWith(
    {
      agent: "claude",
      project: "/a\x1b[2J",
      usage: usage({ input: 1e5 }),
      saving: saving({ toolTokens: 1e4, reasons: { small: 2 } }),
      prefixFaults: 1,
    },
    { at: Date.UTC(2026, 5, 1, 12), agent: "codex", model: "other", usage: usage({ input: 5 }) },
  );
  const { stdout } = await cli.run(["stats"]);
  for (
    const pattern of [
      /Saved +-\$0\.10 .*inferred/,
      /FAULTS +1 /,
      /^codex .*unpriced/m,
      /^2026-06-01/m,
      /^small +2/m,
      /\/a\\x1b/,
    ]
  ) assert.match(stdout, pattern);
  const stats = await cli.json(["stats", "--since", "2027-01-01"]);
  assert.deepEqual(stats.by.agent.map(({ name }) => name), ["claude"]);
  JSON.stringify(stats, function (key, value) {
    if (typeof value === "number") {
      assert(key === "value" && /^(provider-reported|inferred|observed)$/.test(this.basis), key);
    }
    return value;
  });
  assertOneLine(await cli.run(["stats", "--since", "soon"]), 2, /2027-01-02/);
  cli.write("home/prices.json", '{"mine":{"input":"3"}}');
  assertOneLine(await cli.run(["stats"]), 1, /prices\.json: "mine" needs/);
});

Deno.test("the score follows its formula, and leaves out what is unknown", async () => {
  using cli = await homeWith({ usage: usage({ cacheRead: 56_250, input: 68_750 }) });
  const { score, parts } = await cli.json(["score"]);
  assert.deepEqual(parts.map(({ points }) => points.value), [20, 15, null, 15]);
  assert.equal(score.value, Math.round(100 * 50 / 85));
  using empty = new Cli();
  assert.match((await empty.run(["score"])).stdout, /no score yet/);
});

Deno.test("show gives the latest view with its original, or the one asked for", async () => {
  await using gateway = testGateway();
  using cli = new Cli();
  const env = { CAVEMAN_HOME: gateway.home };
  assertOneLine(await cli.run(["show"], { env }), 1, /No result has been shortened/);
  const views = [];
  for (const seed of [1, 2]) {
    views.push(...await gateway.send([shell("./serve", `${serviceLog(seed)}\n\x1b]0;title\x07`)]));
  }
  const { stdout } = await cli.run(["show"], { env });
  assert(
    stdout.includes(views[1].trim().split("\n")[0]) && stdout.includes(serviceLog(2)) &&
      stdout.includes(ODD_LINE),
  );
  assert(!stdout.includes("\x1b"));
  assert.equal((await cli.json(["show", views[0].match(/ccr_\w+/)[0]], { env })).view, views[0]);
});
