import { serveDashboard } from "../gateway/evidence/dashboard/dashboard.ts";
import { contentOf } from "../gateway/evidence/dashboard/source.ts";
import { type Syntax, withArgs } from "./args.ts";
import { loadStats, reportSettings, TEAM_OPTION } from "./evidence.ts";
import { parsePort } from "./port.ts";
import { openEngine } from "./state.ts";
import { printLine, warn } from "./terminal.ts";

export const syntax: Syntax = {
  name: "dashboard",
  description: "Serve a page of spend, savings and views on 127.0.0.1, and print its link.",
  options: { "--port <number>": "the port (default: a free one)", ...TEAM_OPTION },
};

/** `caveman dashboard`. It has nothing to finish, so a signal simply ends it. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ port?: string; team?: boolean }>(syntax, args, async ({ port = "0", team }) => {
    const wanted = parsePort(port);
    const settings = await reportSettings(team);
    await using state = team ? undefined : openEngine(settings, warn);
    const link = serveDashboard({
      stats: (since) => loadStats(settings, since, team),
      content: state && contentOf(state.engine),
    }, wanted);
    await printLine(link);
    const opens = team ? "these figures" : "your stored results";
    warn(`Open this link in a browser. It is the key to ${opens}. Ctrl-C stops it.`);
    await new Promise<never>(() => {});
  });
}
