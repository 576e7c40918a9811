import { type Syntax, withArgs } from "./args.ts";
import { formatCount, formatSize } from "./quantities.ts";
import { SETTINGS } from "./setting_table.ts";
import { loadSettings } from "./settings.ts";
import { openState } from "./state.ts";
import { columns, printJson, printLine, warn } from "./terminal.ts";

const syntax: Syntax = {
  name: "status",
  description: "Show the mode, what the store holds, and what the gateway has saved.",
  options: { "--json": "print the report as JSON" },
};

/** `caveman status`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ json?: boolean }>(syntax, args, async ({ json }) => {
    const settings = await loadSettings();
    const { home, mode, sources } = settings;
    await using state = await openState(settings, warn);
    const store = await state.store.usage();
    const totals = await state.ledger.totals({});
    const modeSource = sources.get(SETTINGS.mode.key)!.source;
    if (json) return printJson({ home, mode, modeSource, store, totals });

    const held = [
      `${formatSize(store.bytes)} of ${formatSize(store.budget)}`,
      formatCount(store.originals, "original"),
      formatCount(store.conversations, "conversation"),
    ];
    await printLine(columns([
      ["Mode", `${mode} (${modeSource})`],
      ["Home", home],
      ["Store", held.join(", ")],
      ["Traffic", formatCount(totals.requests, "request")],
      ["Saved", `${formatCount(totals.savedTokens, "token")} (inferred)`],
    ]));
  });
}
