import { type Syntax, withArgs } from "./args.ts";
import { formatCount, formatSize } from "./quantities.ts";
import { SETTINGS } from "./setting_table.ts";
import { loadSettings } from "./settings.ts";
import { openState } from "./state.ts";
import { columns, printJson, printLine, warn } from "./terminal.ts";

const BASIS = { savedTokens: "inferred", usage: "provider-reported" };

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
    if (json) return printJson({ home, mode, modeSource, store, totals, basis: BASIS });

    const held = [
      `${formatSize(store.bytes)} of ${formatSize(store.budget)}`,
      formatCount(store.originals, "original"),
      formatCount(store.conversations, "conversation"),
    ];
    const traffic = [
      formatCount(totals.requests, "request"),
      `${formatCount(totals.shortened, "result")} shortened`,
      formatCount(totals.retrievals, "retrieval"),
    ];
    const { input, cacheRead, cacheWrite, output } = totals.usage;
    const usage = { input, "cache read": cacheRead, "cache write": cacheWrite, output };
    await printLine(columns([
      ["Mode", `${mode} (${modeSource})`],
      ["Home", home],
      ["Store", held.join(", ")],
      ["Traffic", traffic.join(", ")],
      ["Saved", `${formatCount(totals.savedTokens, "token")} (${BASIS.savedTokens})`],
      ["Usage", `${list(usage)} (${BASIS.usage})`],
      ...totals.withoutUsage
        ? [["", `none for ${formatCount(totals.withoutUsage, "request")}`]]
        : [],
      ["Passed on", list(totals.reasons) || "nothing"],
    ]));
  });
}

function list(counts: Record<string, number>): string {
  return Object.entries(counts).map(([name, n]) => `${n.toLocaleString("en-US")} ${name}`).join(
    ", ",
  );
}
