import type { Totals } from "../gateway/evidence/ledger.ts";
import { SqliteLedger } from "../gateway/evidence/sqlite_ledger.ts";
import type { HookContext } from "./context.ts";
import type { HookSaving } from "./conversations.ts";
import type { HookInput } from "./input.ts";
import type { Level } from "./levels.ts";

interface Figures {
  level: Level;
  gateway: Totals;
  hook: HookSaving;
}

/** Caveman's part of the statusline: the style, and this conversation's estimated saving. */
export async function statusline(input: HookInput, context: HookContext): Promise<string> {
  const { level, gateway, hook } = await figuresOf(input, context);
  const tokens = gateway.savedTokens + hook.tokens;
  const saving = `${tokens < 0 ? "added" : "saved"} ~${rounded(Math.abs(tokens))} tokens`;
  return `caveman: style ${level}${tokens ? ` · ${saving} (estimate)` : ""}`;
}

/** This conversation's figures, for the model to pass on. */
export async function statsNote(input: HookInput, context: HookContext): Promise<string> {
  const { level, gateway, hook } = await figuresOf(input, context);
  const { requests, shortened, retrievals, savedTokens, usage } = gateway;
  const routed = [
    `- Gateway: requests ${requests}, results shortened ${shortened}, retrievals ${retrievals}, ` +
    `net tokens saved ${savedTokens} (an estimate, over all requests).`,
    `- Usage (provider-reported): input ${usage.input}, cache read ${usage.cacheRead}, ` +
    `cache write ${usage.cacheWrite}, output ${usage.output}.`,
  ];
  return [
    "Show the user Caveman's figures for this conversation, as they are. Do not change your style.",
    `- Style: ${level}. Its effect is not measured.`,
    ...requests ? routed : ["- Gateway: no request is recorded under this conversation's id."],
    `- Command hook: results shortened ${hook.results}, net tokens saved ${hook.tokens} ` +
    "(an estimate, each result counted once).",
  ].join("\n");
}

async function figuresOf(
  { session = "" }: HookInput,
  { conversations, paths, configuredLevel, teamTotals }: HookContext,
): Promise<Figures> {
  await using ledger = new SqliteLedger(paths.ledger);
  return {
    level: (await conversations.style(session))?.level ?? await configuredLevel(),
    gateway: await teamTotals?.(session) ?? await ledger.totals({ session }),
    hook: await conversations.saving(session),
  };
}

/** `Intl` would do this, but loading it takes a quarter of the statusline's time. */
function rounded(count: number): string {
  if (count < 1000) return `${count}`;
  return count < 999_950 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}
