import { holdLease } from "../agents/launch/lease.ts";
import { serveMcp } from "../agents/mcp/server.ts";
import { compressTool, retrieveTool, statsTool, toonTools } from "../agents/mcp/tools.ts";
import manifest from "../deno.json" with { type: "json" };
import { type Syntax, withArgs } from "./args.ts";
import { loadSettings } from "./settings.ts";
import { openEngine, openLedger } from "./state.ts";
import { warn } from "./terminal.ts";

export const syntax: Syntax = {
  name: "mcp",
  description: "Serve Caveman's MCP tools on stdin and stdout, until stdin closes.",
  options: {
    "--retrieve-only": "offer only caveman_retrieve, as for a wrapped agent",
    "--browser": "offer a browser's tools and caveman_retrieve instead",
    "--no-tools": "offer nothing, as for an agent wrapped with --off",
    "--lease <file>": "keep the gateway of the launch that owns this file running",
  },
};

interface Options {
  retrieveOnly?: boolean;
  browser?: boolean;
  tools: boolean;
  lease?: string;
}

/** `caveman mcp`. */
export function run(args: string[]): Promise<number> {
  return withArgs<Options>(syntax, args, async ({ retrieveOnly, browser, tools, lease }) => {
    using _lease = lease ? holdLease(lease) : undefined;
    const settings = await loadSettings();
    await using state = openEngine(settings, warn);
    const stats = async () => {
      await using ledger = await openLedger(settings, warn);
      return { store: await state.store.usage(), totals: await ledger.totals({}) };
    };
    const retrieve = retrieveTool(state.engine);
    await using opened = new AsyncDisposableStack();
    const browsing = async () => {
      const { openBrowser } = await import("./browse.ts");
      const { browserTools } = await import("../agents/browser/tools.ts");
      return [...browserTools(openBrowser(settings, opened), state.engine), retrieve];
    };
    const offered = retrieveOnly
      ? [retrieve]
      : browser
      ? await browsing()
      : [compressTool(state.engine), retrieve, statsTool(stats), ...toonTools];
    await serveMcp({
      tools: tools ? offered : [],
      version: manifest.version,
      input: Deno.stdin.readable,
      output: Deno.stdout.writable,
      warn,
    });
  });
}
