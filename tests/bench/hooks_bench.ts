import assert from "node:assert/strict";
import { join } from "node:path";
import { SqliteStore } from "../../engine/ccr/sqlite_store.ts";
import { Engine } from "../../engine/engine.ts";
import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { Cli } from "../support/cli.ts";
import type { Row } from "./measure.ts";
import { builds, emptyProgram, timed } from "./program.ts";

const MAX_RATIO = 2.5;
const RUNS = 30;
const NOTES = 50, SESSIONS = 100, REQUESTS = 20_000;

/** The hooks that a user waits for, as multiples of an empty Deno program, on a used home. */
export async function* hooks(only: string[]): AsyncIterable<Row> {
  using cli = new Cli();
  await fill(cli);
  await cli.run(["hook", "session-start"], { stdin: '{"session_id":"s1"}' });
  const empty = emptyProgram(cli);
  const cases = [
    ["statusline", "statusline", () => ({ session_id: "s1" }), /saved ~/],
    ["prompt", "prompt", () => ({ session_id: "s1", prompt: "Rename the parser" }), /^$/],
    ["prompt-style", "prompt", () => ({ session_id: "s1", prompt: "/caveman lite" }), /lite/],
    [
      "prompt-recall",
      "prompt",
      (run: string) => ({ session_id: run, prompt: "queue7" }),
      /queue7/,
    ],
  ] as const;
  const rows = (await builds(cli)).flatMap((build) =>
    cases.map((each) => [...build, ...each] as const)
  );
  for (const [build, caveman, name, event, input, expected] of rows) {
    if (only.length && !only.includes(name)) continue;
    let base = Infinity, best = Infinity;
    // In turns, so that both meet the same load.
    for (let run = 0; run < RUNS; run++) {
      base = Math.min(base, (await timed(cli, empty)).ms);
      const { ms, output } = await timed(
        cli,
        caveman("hook", event),
        JSON.stringify(input(`${build}${run}`)),
      );
      assert.match(output, expected);
      best = Math.min(best, ms);
    }
    const ratio = best / base;
    const times = { ms: best.toFixed(1), "empty program, ms": base.toFixed(1) };
    yield {
      cells: { hook: name, build, ...times, ratio: ratio.toFixed(2) },
      met: ratio <= MAX_RATIO,
    };
  }
}

async function fill({ home, dir }: Cli): Promise<void> {
  Deno.mkdirSync(home);
  await using engine = new Engine({ store: new SqliteStore(join(home, "store.db")), project: dir });
  for (let i = 0; i < NOTES; i++) {
    const note = `Jobs on queue${i} are retried ${i} times, since its broker drops idle sockets.`;
    await engine.objects.keep("TaskDecision", note, note);
  }
  await using ledger = new SqliteLedger(join(home, "ledger.db"));
  const saving = { fresh: 90, carried: 900, toolTokens: 60, retrievals: 0, views: [], reasons: {} };
  for (let at = 0; at < REQUESTS; at++) {
    const request = { protocol: "any", endpoint: "inference", mode: "compress" } as const;
    await ledger.record({ ...request, at, session: `s${at % SESSIONS}`, status: 200, saving });
  }
}
