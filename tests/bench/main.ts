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
for (const name of wanted ? [wanted] : Object.keys(BENCHMARKS)) {
  console.log(`\n## ${name}\n`);
  if (!await report(BENCHMARKS[name](only))) Deno.exitCode = 1;
}
