import { serveDashboard } from "../gateway/evidence/dashboard/local.ts";
import { contentOf } from "../gateway/evidence/dashboard/source.ts";
import { type Syntax, withArgs } from "./args.ts";
import { loadStats } from "./evidence.ts";
import { MAX_PORT } from "./setting_table.ts";
import { loadSettings } from "./settings.ts";
import { openEngine } from "./state.ts";
import { printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

const syntax: Syntax = {
  name: "dashboard",
  description: "Serve a page of spend, savings and views on 127.0.0.1, and print its link.",
  options: { "--port <number>": "the port (default: a free one)" },
};

/** `caveman dashboard`. It has nothing to finish, so a signal simply ends it. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ port?: string }>(syntax, args, async ({ port = "0" }) => {
    if (!/^\d+$/.test(port) || Number(port) > MAX_PORT) {
      throw new UsageError(`--port must be a number from 0 to ${MAX_PORT}, not "${port}".`);
    }
    const settings = await loadSettings();
    await using state = openEngine(settings, warn);
    await using dashboard = serveDashboard({
      stats: (since) => loadStats(settings, since),
      content: contentOf(state.engine),
    }, Number(port));
    await printLine(dashboard.link);
    warn("Open this link in a browser. It is the key to your stored results. Ctrl-C stops it.");
    await dashboard.finished;
  });
}
