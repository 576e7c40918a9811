import { serveMcp } from "../agents/mcp/server.ts";
import { compressTool, retrieveTool, statsTool } from "../agents/mcp/tools.ts";
import manifest from "../deno.json" with { type: "json" };
import { type Syntax, withArgs } from "./args.ts";
import { loadSettings } from "./settings.ts";
import { openEngine, openLedger } from "./state.ts";
import { warn } from "./terminal.ts";

const syntax: Syntax = {
  name: "mcp",
  description: "Serve Caveman's MCP tools on stdin and stdout, until stdin closes.",
  options: { "--retrieve-only": "offer only caveman_retrieve, as for a wrapped agent" },
};

/** `caveman mcp`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ retrieveOnly?: boolean }>(syntax, args, async ({ retrieveOnly }) => {
    const settings = await loadSettings();
    await using state = openEngine(settings, warn);
    const stats = async () => {
      await using ledger = await openLedger(settings, warn);
      return { store: await state.store.usage(), totals: await ledger.totals({}) };
    };
    const retrieve = retrieveTool(state.engine);
    await serveMcp({
      tools: retrieveOnly ? [retrieve] : [compressTool(state.engine), retrieve, statsTool(stats)],
      version: manifest.version,
      input: Deno.stdin.readable,
      output: Deno.stdout.writable,
      warn,
    });
  });
}
