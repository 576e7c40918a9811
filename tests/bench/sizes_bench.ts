import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { selfInvocation } from "../../agents/self.ts";
import { Engine } from "../../mod.ts";
import { Cli } from "../support/cli.ts";
import { ODD_LINE, serviceLog } from "../support/samples.ts";
import { type Benchmark, MAX_GROWTH } from "./measure.ts";
import { timed } from "./program.ts";

const RUNS = 7;
/** Lines of logs of 30 KB, 300 KB and 3 MB. */
const LINES = [460, 4600, 46_000];

/** Prepares a job on a log, and gives the part to time. That resolves to text with the odd line. */
type Job = (log: string) => Promise<() => Promise<string>> | (() => Promise<string>);

/** Each way in, at three sizes. Ten times the input may not take much over ten times as long. */
export const sizes: Benchmark = async function* (only) {
  using cli = new Cli();
  await using engine = new Engine();
  await using opened = new AsyncDisposableStack();
  const mcp = opened.adopt(new Client({ name: "bench", version: "0" }), (each) => each.close());
  await mcp.connect(
    new StdioClientTransport({ ...selfInvocation("mcp"), env: cli.env(), cwd: cli.dir }),
  );
  const call = (name: string, input: Record<string, unknown>) =>
    mcp.callTool({ name: `caveman_${name}`, arguments: input }).then(JSON.stringify);
  const tool = async (args: string[], input?: string) =>
    (await timed(cli, selfInvocation("tools", ...args), input)).output;
  const handleIn = (view: string) => /ccr_\w+/.exec(view)![0];
  const query = "checksum";

  const jobs: Record<string, Job> = {
    "library-compress": (log) => async () => (await engine.compress(log)).text,
    "library-retrieve": async (log) => {
      const { handle } = await engine.compress(log);
      return () => engine.retrieve(handle, { query });
    },
    "library-pack": (text) => async () =>
      (await engine.pack([{ name: "service.log", text }], { budget: 2000, query })).text,
    "mcp-compress": (text) => () => call("compress", { text }),
    "mcp-retrieve": async (text) => {
      const handle = handleIn(await call("compress", { text }));
      return () => call("retrieve", { handle, query });
    },
    "cli-compress": (log) => () => tool(["compress"], log),
    "cli-retrieve": async (log) => {
      const handle = handleIn(await tool(["compress"], log));
      return () => tool(["retrieve", handle, "--query", query]);
    },
  };
  let seed = 0;
  for (const [name, job] of Object.entries(jobs)) {
    if (only.length && !only.includes(name)) continue;
    const best = LINES.map(() => Infinity);
    for (let run = 0; run < RUNS; run++) {
      for (const [i, lines] of LINES.entries()) {
        const work = await job(serviceLog(++seed, lines));
        const start = performance.now();
        const output = await work();
        best[i] = Math.min(best[i], performance.now() - start);
        assert.ok(output.includes(ODD_LINE), name);
      }
    }
    const [small, medium, large] = best.map((ms) => ms.toFixed(1));
    const growth = Math.max(best[1] / best[0], best[2] / best[1]);
    const times = { "30 KB, ms": small, "300 KB": medium, "3 MB": large };
    yield {
      cells: { job: name, ...times, "steepest step, ×": growth.toFixed(1) },
      met: growth <= MAX_GROWTH,
    };
  }
};
