import { removeEndedLaunches } from "../agents/launch/folder.ts";
import { ACTIVE_MS, pruneCutoff } from "../engine/ccr/store.ts";
import { type Syntax, withArgs } from "./args.ts";
import { formatCount, formatSize, parseDuration } from "./quantities.ts";
import { loadSettings } from "./settings.ts";
import { openEngine } from "./state.ts";
import { printJson, printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

/** Long enough that a conversation left over a holiday can still be resumed. */
const DEFAULT_AGE = "30d";

export const syntax: Syntax = {
  name: "prune",
  description: "Remove idle conversations, and idle originals that no other conversation needs.",
  options: {
    "--older-than <age>": `time since last use, such as 12h, 7d or 2w (default: ${DEFAULT_AGE})`,
    "--dry-run": "count, and remove nothing",
    "--json": "print the report as JSON",
  },
};

interface Options {
  olderThan?: string;
  dryRun?: boolean;
  json?: boolean;
}

/** `caveman prune`. */
export function run(args: string[]): Promise<number> {
  return withArgs<Options>(syntax, args, async (options) => {
    const { olderThan = DEFAULT_AGE, dryRun = false } = options;
    const unusedForMs = parseDuration(olderThan);
    if (unusedForMs === undefined) {
      throw new UsageError(`--older-than must be an age such as 12h or 7d, not "${olderThan}".`);
    }
    if (unusedForMs < ACTIVE_MS) warn("What was used in the last hour is always kept.");

    const settings = await loadSettings();
    await using state = openEngine(settings, warn);
    const pruned = await state.store.prune({ unusedForMs, dryRun });
    if (!dryRun) removeEndedLaunches(settings.home, pruneCutoff(Date.now(), { unusedForMs }));
    if (options.json) return printJson({ ...pruned, dryRun });
    const conversations = formatCount(pruned.conversations, "conversation");
    const originals = formatCount(pruned.originals, "original");
    const verb = dryRun ? "Would remove" : "Removed";
    await printLine(`${verb} ${conversations} and ${originals} (${formatSize(pruned.bytes)}).`);
  });
}
