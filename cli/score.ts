import { figure } from "../gateway/evidence/basis.ts";
import { scoreOf } from "../gateway/evidence/score.ts";
import { type Syntax, withArgs } from "./args.ts";
import {
  loadStats,
  parseSince,
  type ReportOptions,
  reportSettings,
  showCount,
  showShare,
  SINCE_OPTION,
  TEAM_OPTION,
} from "./evidence.ts";
import { columns, printJson, printLine } from "./terminal.ts";

export const syntax: Syntax = {
  name: "score",
  description: "Show the Cave Score, from 0 to 100: how efficiently your agents spend tokens.",
  options: { ...SINCE_OPTION, ...TEAM_OPTION, "--json": "print the score and its parts as JSON" },
};

/** `caveman score`. */
export function run(args: string[]): Promise<number> {
  return withArgs<ReportOptions>(syntax, args, async ({ since, team, json }) => {
    const { score, parts } = scoreOf(
      (await loadStats(await reportSettings(team), parseSince(since), team)).total,
    );
    if (json) return printJson({ score, parts });
    if (score.value === null) {
      return printLine(
        "There is no score yet: no request with usage was recorded. Start with caveman claude.",
      );
    }
    const rows = parts.map(({ name, signal, isShare, none, full, weight, points }) => {
      const show = isShare ? showShare : showCount;
      const [from, to] = [none, full].map((value) => show(figure(signal.basis, value)));
      const earned = points.value === null ? "left out" : `${showCount(points)} of ${weight}`;
      return [name, show(signal), signal.basis, `${from} to ${to}`, earned];
    });
    const table = columns([["signal", "value", "basis", "none to full points", "points"], ...rows]);
    await printLine(`Cave Score: ${score.value} of 100 (${score.basis})\n\n${table}`);
  });
}
