import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { Cli } from "../support/cli.ts";
import type { Benchmark } from "./measure.ts";

const REQUESTS = 1_000_000, BATCH = 10_000, DAYS = 365, MAX_MS = 1000;
const MODELS = ["claude-sonnet-5", "claude-opus-5-5", "gemini-3.8-flash", "local"];

/** `caveman stats` on a year of three agents, four models and five projects, all used every day. */
export const stats: Benchmark = async function* () {
  using cli = new Cli();
  Deno.mkdirSync(cli.home);
  await using ledger = new SqliteLedger(`${cli.home}/ledger.db`);
  const entry = (i: number) => ({
    at: Date.now() - i / REQUESTS * DAYS * 86_400_000,
    agent: `agent-${i % 3}`,
    model: MODELS[i % 4],
    project: `/project/${i % 5}`,
    protocol: "any",
    endpoint: "inference",
    mode: "compress",
    status: 200,
    usage: {
      input: 9,
      cacheRead: 2000 * (i % 77),
      cacheWrite: 900,
      cacheWriteLong: 0,
      output: 200,
    },
    saving: {
      fresh: 90,
      carried: 900,
      toolTokens: 60,
      retrievals: 0,
      views: [],
      reasons: { small: 1 },
    },
  } as const);
  for (let from = 0; from < REQUESTS; from += BATCH) {
    await ledger.record(...Array.from({ length: BATCH }, (_, i) => entry(from + i)));
  }
  let ms = Infinity, counted = 0;
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    counted = (await cli.json(["stats"])).total.requests.value;
    ms = Math.min(ms, performance.now() - start);
  }
  yield {
    cells: { requests: counted, ms: Math.round(ms) },
    met: counted === REQUESTS && ms < MAX_MS,
  };
};
