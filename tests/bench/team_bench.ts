import { setTimeout as delay } from "node:timers/promises";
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
const HISTORIES = [10, 150];
/** Three for a turn. The rest is the ledger's batches, and preparing statements on a connection. */
const MAX_ROUND_TRIPS = 3.5;
/** Long enough for the ledger's batch to be written, and so counted. */
const LEDGER_MS = 1500;
/** Linux counts CPU time in hundredths of a second. */
const TICK_MS = 10;

type Route = (turn: number) => number;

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
  for (let i = 0; i <= MEMBERS; i++) {
    await accounts.setMember("acme", `m${i}`, { rate: 1e6 });
    keys.push((await accounts.issue("acme", `m${i}`)).key);
  }
  const replicas = await Promise.all([1, 2].map(() => team.replica({ database: line.url })));
  let seed = 0;

  async function send(url: string, key: string, body: Uint8Array<ArrayBuffer>) {
    const headers = { "x-caveman-key": key };
    const response = await fetch(url + anthropic.path, { method: "POST", body, headers });
    if (!response.ok) throw new Error(await response.text());
    await response.bytes();
    team.provider.received.length = 0;
  }

  /** `route` gives the replica for a turn. Turns before the history's end count from below 0. */
  async function measure(history: number, routing: string, count: number, route: Route) {
    const turns = Array.from({ length: history + count }, () => turn(++seed));
    const bodies = turns.map((_, i) =>
      new TextEncoder().encode(JSON.stringify(anthropic.request(turns.slice(0, i + 1), TOOLS)))
    );
    async function play(members: string[], from: number, to: number) {
      const start = performance.now(), tripsBefore = line.roundTrips;
      await Promise.all(members.map(async (key) => {
        for (let i = from; i < to; i++) {
          await send(replicas[route(i - history)].url, key, bodies[i]);
        }
      }));
      const ms = performance.now() - start, trips = line.roundTrips - tripsBefore;
      await delay(LEDGER_MS);
      const replica = cpuMs(replicas[0].pid) + cpuMs(replicas[1].pid);
      return { ms, trips, replica, database: cpuMs(team.postgres.pid()) };
    }
    const [loner, ...crowd] = keys;
    await play(keys, 0, history);
    // Members who work at once share round trips, so those are counted for one who works alone.
    const alone = await play([loner], history, history + count);
    const after = await play(crowd, history, history + count);
    const requests = crowd.length * count, trips = alone.trips / count;
    const each = (name: "replica" | "database") => (after[name] - alone[name]) / requests;
    return {
      cells: {
        results: history,
        "body KB": Math.round(bodies[history].length / 1000),
        routing,
        "requests/s": Math.round(requests / after.ms * 1000),
        "round trips": trips.toFixed(2),
        "replica CPU ms": each("replica").toFixed(1),
        "database CPU ms": each("database").toFixed(1),
      },
      met: trips < MAX_ROUND_TRIPS,
    };
  }

  const alternate: Route = (i) => i & 1;
  await measure(HISTORIES[0], "warming up", TURNS, alternate);
  for (const history of only.length ? only.map(Number) : HISTORIES) {
    yield await measure(history, "one replica", TURNS, () => 0);
    yield await measure(history, "alternating", TURNS, alternate);
    yield await measure(history, "not in memory", 1, (i) => Number(i >= 0));
  }
};
