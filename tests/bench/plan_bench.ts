import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";
import { serviceLog, shell, sourceLines } from "../support/samples.ts";
import { ClaudeSession, CodexSession, PlanDesk } from "../support/transcripts.ts";
import type { Benchmark } from "./measure.ts";

const BYTES = 50e6, TURNS = 150, MAX_SECONDS = 10;
const FOLDER = join(ROOT, "fixtures/outputs");

/**
 * `caveman plan` on transcripts that are nearly all tool results, which real ones are not. Of
 * every four, two are file reads, one is a log and one is a fixture of some compressor.
 */
export const plan: Benchmark = async function* () {
  using desk = new PlanDesk();
  const outputs = readdirSync(FOLDER).map((name) => Deno.readTextFileSync(join(FOLDER, name)));
  const resultOf = (i: number) =>
    i % 2
      ? shell(`cat ${i}.ts`, sourceLines(`part${i}`, 25).join("\n"))
      : shell("make", i % 4 ? serviceLog(i, 80) : outputs[i / 4 % outputs.length]);
  let bytes = 0, requests = 0;
  while (bytes < BYTES) {
    const claude = new ClaudeSession(), codex = new CodexSession();
    for (let turn = 0; turn < TURNS; turn++, requests += 2) {
      const result = resultOf(requests / 2);
      claude.run(result);
      codex.run(result.input.command, result.text);
    }
    desk.claude(claude).codex(codex);
    bytes += JSON.stringify([claude.rows, codex.rows]).length;
  }
  const start = performance.now();
  const { claude, codex } = await desk.plan();
  const seconds = (performance.now() - start) / 1000;
  const counted = claude.requests.value + codex.requests.value;
  yield {
    cells: { MB: Math.round(bytes / 1e6), requests: counted, seconds: seconds.toFixed(1) },
    met: counted === requests && seconds < MAX_SECONDS,
  };
};
