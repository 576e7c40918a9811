import { startTeam } from "../e2e/support/team.ts";
import { watchedLine } from "../e2e/support/postgres.ts";
import { Accounts } from "../../gateway/team/accounts.ts";
import { openMigrated } from "../../gateway/team/database.ts";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { serviceLog, shell, sourceLines } from "../support/samples.ts";
import type { Benchmark } from "./measure.ts";

const [anthropic] = DIALECTS;
/** Members who work at once, and the turns of each that are measured. */
const MEMBERS = 16, TURNS = 20;
const HISTORIES = [10, 100, 300];
/** Three for a turn. The rest is the ledger's batches, and preparing statements on a connection. */
const MAX_ROUND_TRIPS = 3.25;
/** Linux counts CPU time in hundredths of a second. */
const TICK_MS = 10;

/** Every fourth result is a log, and the rest are file reads. No two are alike. */
function turn(seed: number) {
  return seed % 4 === 0
    ? shell(`kubectl logs pod-${seed}`, serviceLog(seed, 120))
    : shell(`cat src/part${seed}.ts`, sourceLines(`part${seed}x`).join("\n"));
}

/** The CPU time of a process and its children. It needs Linux. */
function cpuMs(pid: number): number {
  try {
    const read = (name: string) => Deno.readTextFileSync(`/proc/${pid}/${name}`);
    const ticks = read("stat").split(") ")[1].split(" ").slice(11, 15).map(Number);
    const children = read(`task/${pid}/children`).split(" ").filter(Boolean).map(Number);
    return [...ticks.map((each) => each * TICK_MS), ...children.map(cpuMs)].reduce((a, b) => a + b);
  } catch (error) {
    // A child that has just ended is counted in its parent.
    if (error instanceof Deno.errors.NotFound && Deno.build.os === "linux") return 0;
    throw error;
  }
}

/** Whole turns through real replicas and PostgreSQL, each with one new result. */
export const team: Benchmark = async function* (only) {
  await using team = await startTeam({ durable: true });
  using line = watchedLine(team.postgres);
  await using sql = await openMigrated(team.postgres.url);
  const accounts = new Accounts(sql);
  await accounts.create("acme");
  const keys: string[] = [];
  for (let i = 0; i < MEMBERS; i++) {
    await accounts.setMember("acme", `m${i}`, { rate: 1e6 });
    keys.push((await accounts.issue("acme", `m${i}`)).key);
  }
  const both = await Promise.all([1, 2].map(() => team.replica({ database: line.url })));
  let seed = 0;

  async function send(url: string, key: string, body: Uint8Array<ArrayBuffer>) {
    const headers = { "x-caveman-key": key };
    const response = await fetch(url + anthropic.path, { method: "POST", body, headers });
    if (!response.ok) throw new Error(await response.text());
    await response.bytes();
    team.provider.received.length = 0;
  }

  async function measure(history: number, replicas: typeof both) {
    const turns = Array.from({ length: history + TURNS }, () => turn(++seed));
    const bodies = turns.map((_, i) =>
      new TextEncoder().encode(JSON.stringify(anthropic.request(turns.slice(0, i + 1), TOOLS)))
    );
    const play = (from: number, to: number) =>
      Promise.all(keys.map(async (key) => {
        for (let i = from; i < to; i++) {
          await send(replicas[i % replicas.length].url, key, bodies[i]);
        }
      }));
    const counters = async () => ({
      bytes: (await sql`select pg_database_size(current_database()) as size`)[0].size,
      ms: performance.now(),
      trips: line.roundTrips,
      replicas: replicas.reduce((sum, { pid }) => sum + cpuMs(pid), 0),
      database: cpuMs(team.postgres.pid()),
    });
    await play(0, history);
    const before = await counters();
    await play(history, history + TURNS);
    const after = await counters();
    const each = (name: keyof typeof after) => (after[name] - before[name]) / (MEMBERS * TURNS);
    return {
      cells: {
        "results before": history,
        "body KB": Math.round(bodies[history + TURNS / 2].length / 1000),
        replicas: replicas.length,
        "requests/s": Math.round(1000 / each("ms")),
        "round trips": each("trips").toFixed(2),
        "replica CPU ms": each("replicas").toFixed(1),
        "database CPU ms": each("database").toFixed(1),
        "stored KB": (each("bytes") / 1000).toFixed(1),
      },
      met: each("trips") <= MAX_ROUND_TRIPS,
    };
  }

  await measure(HISTORIES[0], both);
  for (const history of only.length ? only.map(Number) : HISTORIES) {
    for (const replicas of [both.slice(0, 1), both]) yield await measure(history, replicas);
  }
};
