import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Invocation, selfInvocation } from "../../agents/self.ts";
import { fixture } from "../engine/compressors/views.ts";
import { ROOT } from "../support/cli.ts";
import { Desk } from "../support/desk.ts";
import { ODD_LINE, serviceLog } from "../support/samples.ts";
import type { Benchmark } from "./measure.ts";
import { builds, emptyProgram, timed } from "./program.ts";

const RUNS = 40;
/** Either makes a log of 30 KB. */
const LINES = 460, BYTES = 30_000;
const CLIENT = {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "b", version: "0" },
};
const HELLO = `${
  JSON.stringify({ jsonrpc: "2.0", id: 0, method: "initialize", params: CLIENT })
}\n`;

interface Case {
  run: Invocation;
  input?: (run: number) => string;
  prints: string;
  /** The most that it may take, in empty programs. Without one, it is only reported. */
  limit?: number;
}

/** Whole runs of what a user or an agent waits for, as multiples of an empty Deno program. */
export const commands: Benchmark = async function* (only) {
  using desk = new Desk();
  Deno.chmodSync(desk.write("bin/claude", "#!/bin/sh\necho started\n"), 0o755);
  const library = pathToFileURL(join(ROOT, "mod.ts"));
  const user = desk.write("user.ts", `import { Engine } from "${library}"; console.log(Engine);`);
  const [[, packaged]] = await builds(desk);
  const compress = (caveman: typeof packaged): Case => ({
    run: caveman("tools", "compress"),
    input: (run) => serviceLog(run + 1, LINES),
    prints: ODD_LINE,
    limit: 4,
  });
  /** A real server's log, with a host's name in place of the start of each line. */
  const serverLog = (start: RegExp): Case => ({
    ...compress(packaged),
    input: (run) =>
      fixture("log").replace(start, `web${run} `).repeat(2).slice(0, BYTES).replace(/.*$/, ""),
    prints: "ccr_",
  });
  const postTool = (stdout: (run: number) => string, prints: string): Case => ({
    run: packaged("hook", "post-tool"),
    input: (run) =>
      JSON.stringify({
        session_id: "s1",
        tool_name: "Bash",
        tool_input: { command: "./serve" },
        tool_response: { stdout: stdout(run) },
      }),
    prints,
  });
  // With no time or level in front of its lines, every shape is loaded and tried.
  const unstamped = serverLog(/^\S+ \S+ [A-Z]+ /gm);
  const cases: Record<string, Case> = {
    compress: compress(packaged),
    "compress-tagged": serverLog(/^[\d-]{10} /gm),
    "compress-unstamped": unstamped,
    // A checkout loads its modules one by one.
    "compress-checkout": compress(selfInvocation),
    "compress-unstamped-checkout": { ...unstamped, run: selfInvocation("tools", "compress") },
    // An agent waits for this after each of its commands, most of which print little.
    "post-tool-short": postTool(() => fixture("status").slice(0, 600), "updatedToolOutput"),
    "post-tool": postTool((run) => serviceLog(run + 1, LINES), ODD_LINE),
    mcp: {
      run: packaged("mcp", "--retrieve-only"),
      input: () => HELLO,
      prints: "serverInfo",
    },
    library: {
      run: { command: Deno.execPath(), args: ["run", "--config", join(ROOT, "deno.json"), user] },
      prints: "Engine",
    },
    launch: { run: selfInvocation("claude"), prints: "started" },
  };
  const empty = emptyProgram(desk);
  for (const [name, { run, input, prints, limit }] of Object.entries(cases)) {
    if (only.length && !only.includes(name)) continue;
    let base = Infinity, best = Infinity;
    // In turns, so that both meet the same load.
    for (let i = 0; i < RUNS; i++) {
      base = Math.min(base, (await timed(desk, empty)).ms);
      const { ms, output } = await timed(desk, run, input?.(i));
      assert.ok(output.includes(prints), output);
      best = Math.min(best, ms);
    }
    const times = { ms: best.toFixed(1), "empty program, ms": base.toFixed(1) };
    yield {
      cells: {
        command: name,
        ...times,
        ratio: (best / base).toFixed(2),
        goal: limit ? `≤ ${limit}×` : "",
      },
      met: limit === undefined ? undefined : best / base <= limit,
    };
  }
};
