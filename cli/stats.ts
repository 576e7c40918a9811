import { type Dimension, DIMENSIONS, type Stats, type Summary } from "../gateway/evidence/stats.ts";
import { type Syntax, withArgs } from "./args.ts";
import {
  loadStats,
  parseSince,
  type ReportOptions,
  reportSettings,
  showCount,
  showMoney,
  showShare,
  SINCE_OPTION,
  TEAM_OPTION,
} from "./evidence.ts";
import { columns, printable, printJson, printLine } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

const SECTIONS = [...DIMENSIONS, "compressor", "reason"];
/** Rows of each table in the overview. `--by` shows them all. */
const OVERVIEW_ROWS = 7;
const UNKNOWN = "(unknown)";

export const syntax: Syntax = {
  name: "stats",
  description:
    "Show what went through the gateway, what it cost at list prices, and what was saved.",
  options: {
    "--by <what>": `one whole table: ${SECTIONS.join(", ")}`,
    ...SINCE_OPTION,
    ...TEAM_OPTION,
    "--json": "print every figure, with its basis, as JSON",
  },
};

/** `caveman stats`. */
export function run(args: string[]): Promise<number> {
  return withArgs<ReportOptions & { by?: string }>(syntax, args, async (options) => {
    const { by, since, team, json } = options;
    if (by && !SECTIONS.includes(by)) {
      throw new UsageError(`--by must be one of: ${SECTIONS.join(", ")}.`);
    }
    const stats = await loadStats(await reportSettings(team), parseSince(since), team);
    await (json ? printJson(stats) : printLine(textOf(stats, by)));
  });
}

function textOf(stats: Stats, by?: string): string {
  if (!stats.total.requests.value) {
    return "No requests were recorded. Start with caveman claude, or see what it would save with " +
      "caveman plan.";
  }
  const tables = by ? [tableOf(stats, by, Infinity)] : SECTIONS
    .map((section) => tableOf(stats, section, OVERVIEW_ROWS))
    .filter((rows) => rows.slice(2).some(([name]) => name !== UNKNOWN));
  const { name, version, date } = stats.catalogue;
  const footer =
    `Money is a subtotal at list prices (${name} ${version}, ${date}), not an invoice.`;
  return [...[overview(stats.total), ...tables].map((rows) => columns(rows)), footer].join("\n\n");
}

function overview(total: Summary): string[][] {
  const { requests, withoutUsage, unpriced, prefixFaults } = total;
  const { saved, savedShare, spend, cacheHitRate, retrievalRate } = total;
  const rows: (string[] | false)[] = [
    [
      "Requests",
      `${showCount(requests)}, of which ${showCount(total.failed)} failed`,
      requests.basis,
    ],
    [
      "Tokens",
      `${showCount(total.inputTokens)} in, ${showCount(total.outputTokens)} out`,
      total.inputTokens.basis,
    ],
    ["Cache hits", showShare(cacheHitRate), cacheHitRate.basis],
    ["Spend", showMoney(spend), spend.basis],
    [
      "Saved",
      `${showMoney(saved)} (${showShare(savedShare)} of the bill), ${
        showCount(total.savedTokens)
      } tokens`,
      saved.basis,
    ],
    [
      "Retrievals",
      `${showCount(total.retrievals)} (${showShare(retrievalRate)} of views with a gap)`,
      retrievalRate.basis,
    ],
    !!withoutUsage.value &&
    [
      "No usage",
      `${showCount(withoutUsage)} requests, left out of tokens and spend`,
      withoutUsage.basis,
    ],
    !!unpriced.value &&
    ["Unpriced", `${showCount(unpriced)} requests, counted as $0; see prices.json`, unpriced.basis],
    !!prefixFaults.value &&
    ["FAULTS", `${showCount(prefixFaults)} signals that a history had changed`, prefixFaults.basis],
  ];
  return rows.filter((row) => row !== false);
}

/** Two rows of headings, the second with each column's basis, then at most `most` rows. */
function tableOf({ by, compressors, reasons }: Stats, section: string, most: number): string[][] {
  if (section === "reason") {
    return [
      ["passed through as", "results"],
      ["", "observed"],
      ...reasons.slice(0, most).map(({ name, results }) => [name, showCount(results)]),
    ];
  }
  if (section === "compressor") {
    return [
      [section, "views", "tokens saved once"],
      ["", "observed", "inferred"],
      ...compressors.slice(0, most).map((
        { name, views, savedTokens },
      ) => [name, showCount(views), showCount(savedTokens)]),
    ];
  }
  const all = by[section as Dimension];
  return [
    [section, "requests", "cache hits", "spend", "saved", "share"],
    ["", "observed", "provider-reported", "provider-reported", "inferred", "inferred"],
    ...(section === "day" ? all.slice(-most) : all.slice(0, most)).map((row) => {
      const money = row.unpriced.value === row.requests.value ? () => "unpriced" : showMoney;
      return [
        printable(row.name) || UNKNOWN,
        showCount(row.requests),
        showShare(row.cacheHitRate),
        money(row.spend),
        money(row.saved),
        showShare(row.savedShare),
      ];
    }),
  ];
}
