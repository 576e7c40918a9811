import { homedir } from "node:os";
import { type Syntax, withArgs } from "./args.ts";
import { credentialsPresent } from "./credentials.ts";
import { formatCount, formatSize } from "./quantities.ts";
import { SETTINGS } from "./setting_table.ts";
import { loadSettings } from "./settings.ts";
import { openState } from "./state.ts";
import { columns, printJson, printLine, warn } from "./terminal.ts";

const BASIS = { savedTokens: "inferred", usage: "provider-reported" };

const syntax: Syntax = {
  name: "status",
  description:
    "Show the settings, the credentials present, the store, and what the gateway has saved.",
  options: { "--json": "print the report as JSON" },
};

/** `caveman status`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ json?: boolean }>(syntax, args, async ({ json }) => {
    const settings = await loadSettings();
    const { home, mode, style, sources } = settings;
    await using state = await openState(settings, warn);
    const store = await state.store.usage();
    const totals = await state.ledger.totals({});
    const modeSource = sources.get(SETTINGS.mode.key)!.source;
    const styleSource = sources.get(SETTINGS.style.key)!.source;
    const shown = [...sources].map(([key, { value, source }]) =>
      [key, { value: withoutQuery(value), source }] as const
    );
    const credentials = credentialsPresent(Deno.env.toObject(), homedir());
    if (json) {
      const setUp = { home, mode, modeSource, settings: Object.fromEntries(shown), credentials };
      return printJson({ ...setUp, style, styleSource, store, totals, basis: BASIS });
    }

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
    const others = shown.filter(([key]) => key !== SETTINGS.mode.key && key !== SETTINGS.style.key);
    await printLine(columns([
      ["Mode", `${mode} (${modeSource})`],
      ["Style", `${style} (${styleSource})`],
      ["Home", home],
      ...others.map(([key, { value, source }], i) => [
        i === 0 ? "Settings" : "",
        `${key} = ${JSON.stringify(value)} (${source})`,
      ]),
      ["Credentials", credentials.join(", ") || "none found"],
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

/** An upstream's query may hold a key, and this report gets pasted into bug reports. */
function withoutQuery(value: unknown): unknown {
  return typeof value === "string" ? value.replace(/^(https?:[^?]*\?).*/is, "$1…") : value;
}

function list(counts: Record<string, number>): string {
  return Object.entries(counts).map(([name, n]) => `${n.toLocaleString("en-US")} ${name}`).join(
    ", ",
  );
}
