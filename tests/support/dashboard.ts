import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { Cli } from "./cli.ts";

const DAY_MS = 86_400_000;

/** A request that costs $1 on the model `mine`, and saves `fresh` tokens at $10 a million. */
export function request({ daysAgo = 0, fresh = 0, ...more } = {}) {
  const at = new Date();
  return {
    at: at.setDate(at.getDate() - daysAgo),
    protocol: "p",
    endpoint: "inference",
    mode: "compress",
    status: 200,
    agent: "claude",
    model: "mine",
    usage: { input: 100_000, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 0 },
    saving: { fresh, carried: 0, toolTokens: 0, retrievals: 0, views: [], reasons: {} },
    ...more,
  };
}

/** Made-up requests: busy weekdays, some days of loss, an unpriced model and a fault. */
export function demoRequests(days: number) {
  let seed = 9;
  const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
  const upTo = (most) => Math.floor(random() * most);
  const pick = (list) => list[upTo(upTo(list.length * 2) + 1) % list.length];
  const agents = [["claude", "claude-sonnet-4-5"], ["codex", "gpt-5"], [
    "gemini",
    "gemini-2.5-pro",
  ]];
  return Array.from({ length: days }, (_, daysAgo) => {
    const isWeekend = new Date(Date.now() - daysAgo * DAY_MS).getDay() % 6 === 0;
    const isBad = daysAgo % 13 === 9;
    return Array.from({ length: isWeekend ? upTo(50) : 90 + upTo(160) }, (_, i) => {
      const [agent, model] = daysAgo % 17 === 4 && i < 20 ? ["pi", "local-coder"] : pick(agents);
      const retrieves = random() < (isBad ? 0.2 : 0.01);
      const fresh = random() < 0.3 ? upTo(3000) : 0;
      const type = pick(["log", "test", "json", "search", "diff"]);
      const [cacheRead, cacheWrite] = [20_000 + upTo(110_000), 2000 + upTo(14_000)];
      return request({
        daysAgo,
        agent,
        model,
        project: pick(["/src/shop", "/src/billing", "/src/docs"]),
        usage: { input: 40, cacheRead, cacheWrite, cacheWriteLong: 0, output: upTo(900) },
        prefixFaults: Number(daysAgo === 9 && i === 0),
        saving: {
          fresh,
          carried: upTo(isBad ? 4000 : 30_000),
          toolTokens: 90,
          retrievals: Number(retrieves),
          onlyRetrieves: retrieves,
          views: fresh ? [{ type, saved: fresh, lossy: true }] : [],
          reasons: fresh ? {} : { [pick(["small", "protected", "no-saving"])]: 1 },
        },
      });
    });
  }).flat();
}

/** `caveman dashboard`, running on a home, by default a new one, to which `requests` are added. */
export async function runDashboard({ home, requests = [], env } = {}) {
  const cli = new Cli();
  home ??= cli.home;
  Deno.mkdirSync(home, { recursive: true });
  Deno.writeTextFileSync(`${home}/prices.json`, '{"mine":{"input":10,"output":50}}');
  await using ledger = new SqliteLedger(`${home}/ledger.db`);
  await ledger.record(...requests);
  const child = cli.spawn(["dashboard"], { env: { CAVEMAN_HOME: home, ...env } });
  const reader = child.stdout.getReader();
  const link = new TextDecoder().decode((await reader.read()).value).trim();
  reader.releaseLock();
  if (!link) throw new Error(await new Response(child.stderr).text());
  const { origin, hash } = new URL(link);
  const authorization = `Bearer ${hash.slice(1)}`;
  const get = (path, headers = {}) =>
    fetch(origin + path, { headers: { authorization, ...headers } });
  return {
    cli,
    home,
    link,
    origin,
    authorization,
    get,
    json: async (path) => (await get(path)).json(),
    async [Symbol.asyncDispose]() {
      child.kill();
      await Promise.all([child.stdin.close(), child.output()]);
      cli[Symbol.dispose]();
    },
  };
}
