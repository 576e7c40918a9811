// `deno task bench [BENCHMARK [ROW...]]` exits with 1 if a target is missed.
import { commands } from "./commands_bench.ts";
import { browser } from "./browser_bench.ts";
import { compressors, longLines } from "./compressors_bench.ts";
import { gateway } from "./gateway_bench.ts";
import { pixel } from "./pixel_bench.ts";
import { plan } from "./plan_bench.ts";
import { hooks } from "./hooks_bench.ts";
import { sizes } from "./sizes_bench.ts";
import { stats } from "./stats_bench.ts";
import { team } from "./team_bench.ts";
import { type Benchmark, report } from "./measure.ts";

const BENCHMARKS: Record<string, Benchmark> = {
  browser,
  commands,
  compressors,
  gateway,
  hooks,
  "long-lines": longLines,
  pixel,
  plan,
  sizes,
  stats,
  team,
};

const [wanted, ...only] = Deno.args;
if (wanted !== undefined && !Object.hasOwn(BENCHMARKS, wanted)) {
  console.error(`There is no benchmark "${wanted}". Use one of: ${Object.keys(BENCHMARKS)}.`);
  Deno.exit(2);
}
if (wanted) {
  console.log(`\n## ${wanted}\n`);
  if (!await report(BENCHMARKS[wanted](only))) Deno.exitCode = 1;
} else {
  // Each in a new process, or the garbage of one would be collected on the clock of the next.
  for (const name of Object.keys(BENCHMARKS)) {
    const args = ["run", "-A", import.meta.filename!, name];
    const { success } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
    if (!success) Deno.exitCode = 1;
  }
}
