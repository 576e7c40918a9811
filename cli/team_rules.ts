import { ACTIVE_MS, DEFAULT_BUDGET } from "../engine/ccr/store.ts";
import { type Mode, MODES } from "../gateway/evidence/ledger.ts";
import type { MemberChanges } from "../gateway/team/accounts.ts";
import { DEFAULT_RATE } from "../gateway/team/keys.ts";
import type { Policy, PolicyChanges } from "../gateway/team/policy.ts";
import { formatSize, parseDuration, parseSize } from "./quantities.ts";
import { SETTINGS } from "./setting_table.ts";
import { UsageError } from "./usage_error.ts";

/** The options of `caveman team`, as typed. */
export type Typed = Partial<Record<string, string>>;

const DAY_MS = 24 * 60 * 60 * 1000;
const EXPECTED = {
  role: "admin or member",
  rate: "a number of requests a minute, or default",
  budget: "a size such as 500MB or 2GiB, or default",
  upstreams: "names or hosts, separated by commas, or any",
  models: "model ids, separated by commas, with * only at either end, or any",
  modes: `some of ${MODES.join(", ")}, or any`,
  retention: "an age of at least an hour, such as 30d, or forever",
};

/** The changes that the options of `caveman team member` ask for. */
export function memberChanges(typed: Typed): MemberChanges {
  const role = parsed(typed, "role", (text) => (["admin", "member"] as const).find(is(text)));
  return { role: role ?? undefined, ...limits(typed) };
}

/** The changes that the options of `caveman team policy` ask for. */
export function policyChanges(typed: Typed): PolicyChanges {
  const host = (item: string): string =>
    (item.includes("://") ? URL.parse(item)?.host ?? "" : item).toLowerCase();
  return {
    upstreams: parsed(
      typed,
      "upstreams",
      (text) => list(text, (item) => pattern(host(item))),
      "any",
    ),
    models: parsed(typed, "models", (text) => list(text, pattern), "any"),
    modes: parsed(
      typed,
      "modes",
      (text) => list<Mode>(text, (item) => MODES.find(is(item))),
      "any",
    ),
    retentionMs: parsed(typed, "retention", (text) => {
      const ms = Math.round(parseDuration(text) ?? 0);
      return ms >= ACTIVE_MS && Number.isSafeInteger(ms) ? ms : undefined;
    }, "forever"),
    ...limits(typed),
  };
}

/** A policy for people. */
export function policyRows(policy: Policy): string[][] {
  const { retentionMs, rate = DEFAULT_RATE, budget = DEFAULT_BUDGET } = policy;
  return [
    ...(["upstreams", "models", "modes"] as const)
      .map((rule) => [rule, policy[rule]?.join(", ") ?? "any"]),
    ["retention", retentionMs ? `${Number((retentionMs / DAY_MS).toFixed(2))}d` : "forever"],
    ["rate", `${rate} requests a minute`],
    ["budget", formatSize(budget)],
  ];
}

function limits(typed: Typed): Pick<MemberChanges, "rate" | "budget"> {
  const count = (text: string) => /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined;
  return {
    rate: parsed(typed, "rate", count, "default"),
    budget: parsed(typed, "budget", parseSize, "default"),
  };
}

/** An option's value: `undefined` if it is not given, and `null` for the word that lifts it. */
function parsed<Value>(
  typed: Typed,
  name: keyof typeof EXPECTED,
  parse: (text: string) => Value | undefined,
  lifts?: string,
): Value | null | undefined {
  const text = typed[name]?.trim();
  if (text === undefined) return undefined;
  if (text.toLowerCase() === lifts) return null;
  const value = parse(text);
  if (value === undefined) throw new UsageError(`--${name} must be ${EXPECTED[name]}.`);
  return value;
}

function list<Item>(text: string, parse: (item: string) => Item | undefined): Item[] | undefined {
  const words = SETTINGS.exclude.check(text)?.flatMap((item) => item.split(/[\s;]+/)) ?? [];
  const items = words.filter(Boolean).map(parse);
  return items.length && items.every((item) => item !== undefined) ? items : undefined;
}

function pattern(text: string): string | undefined {
  return /^\*?[^*]+\*?$|^\*$/.test(text) ? text : undefined;
}

function is(text: string): (word: string) => boolean {
  return (word) => word === text.toLowerCase();
}
