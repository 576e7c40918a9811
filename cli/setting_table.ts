import { GATEWAY_URL_RULE, gatewayUrl } from "../agents/team/address.ts";
import { DEFAULT_BUDGET } from "../engine/ccr/store.ts";
import { type Mode, MODES } from "../gateway/evidence/ledger.ts";
import { type Level, levelOf } from "../hooks/levels.ts";
import { parseSize } from "./quantities.ts";

/** One setting. A key that ends in `.NAME` stands for a family, with one value for each name. */
export interface Setting<Value = unknown> {
  key: string;
  variable: `CAVE${string}`;
  description: string;
  default?: Value;
  /** Completes "KEY must be …". */
  expects: string;
  /** The value that a file's JSON, a variable or a flag stands for, or `undefined` if invalid. */
  check(raw: unknown): Value | undefined;
  /** The value once a project has asked for `wanted`. Without it, projects have no say. */
  turnOff?(current: Value, wanted: Value): Value;
}

/** The highest TCP port. */
export const MAX_PORT = 65535;
/** The value of `gateway.url` with which each launch has a gateway of its own. */
export const NO_GATEWAY = "off";

/** Every setting, by its field in `Settings`. */
export const SETTINGS = {
  mode: {
    key: "think.mode",
    variable: "CAVEMAN_MODE",
    description: "shorten tool results, change nothing and only count, or also use images",
    default: "compress",
    expects: MODES.join(" or "),
    check: (raw) => MODES.find((mode) => mode === String(raw).trim().toLowerCase()),
    turnOff: (current, wanted) => wanted === "record" ? wanted : current,
  } satisfies Setting<Mode>,
  exclude: {
    key: "think.exclude",
    variable: "CAVEMAN_EXCLUDE",
    description: "tools and commands whose results are never shortened",
    default: [],
    expects: "a list of patterns, in JSON or separated by commas",
    check: checkList,
    turnOff: (current, wanted) => [...new Set([...current, ...wanted])],
  } satisfies Setting<string[]>,
  toon: toggle("think.toon", "CAVEMAN_TOON", "show small uniform JSON results as TOON"),
  sparseNumbers: toggle(
    "think.sparse_numbers",
    "CAVEMAN_SPARSE_NUMBERS",
    "number a file read on every tenth line only",
  ),
  pixelModels: {
    key: "think.pixel.models",
    variable: "CAVEMAN_PIXEL_MODELS",
    description: "the models that are shown images in pixel mode",
    default: [],
    expects: "a list of model ids, in JSON or separated by commas",
    check: checkList,
  } satisfies Setting<string[]>,
  style: {
    key: "style.level",
    variable: "CAVEMAN_STYLE",
    description: "how tersely the agent writes when a conversation starts",
    default: "off",
    expects: "off, lite, full or ultra",
    check: (raw) => levelOf(String(raw)),
    turnOff: (current, wanted) => wanted === "off" ? wanted : current,
  } satisfies Setting<Level>,
  budget: {
    key: "store.budget",
    variable: "CAVEMAN_STORE_BUDGET",
    description: "the size past which no new original is stored",
    default: DEFAULT_BUDGET,
    expects: "a size such as 500MB or 2GiB",
    check: (raw) => parseSize(String(raw)),
  } satisfies Setting<number>,
  upstreams: {
    key: "upstreams.NAME",
    variable: "CAVEMAN_UPSTREAM_NAME",
    description: "where the gateway sends a provider's requests",
    expects: "an http or https URL with no user name or password",
    check: checkUrl,
  } satisfies Setting<string>,
  allowlist: {
    key: "network.allowlist",
    variable: "CAVE_SSRF_ALLOWLIST",
    description: "private or plain http hosts that a request may present as its upstream",
    default: [],
    expects: "a list of hosts, HOST:PORT pairs, addresses or CIDR ranges",
    check: checkHosts,
  } satisfies Setting<string[]>,
  gateway: {
    key: "gateway.url",
    variable: "CAVE_GATEWAY_URL",
    description: "a gateway that already runs, such as your team's, for launches to use",
    default: NO_GATEWAY,
    expects: `${NO_GATEWAY}, or ${GATEWAY_URL_RULE}`,
    check: (raw) =>
      String(raw).trim().toLowerCase() === NO_GATEWAY ? NO_GATEWAY : gatewayUrl(String(raw)),
  } satisfies Setting<string>,
  port: {
    key: "gateway.port",
    variable: "CAVEMAN_PORT",
    description: "the standing gateway's port",
    default: 8787,
    expects: `a number from 1 to ${MAX_PORT}`,
    check: (raw) =>
      /^[1-9]\d*$/.test(String(raw).trim()) && Number(raw) <= MAX_PORT ? Number(raw) : undefined,
  } satisfies Setting<number>,
  routesOrganisations: {
    ...toggle(
      "claude.route_organisations",
      "CAVEMAN_ROUTE_ORGANISATIONS",
      "route a Claude Team or Enterprise login, which switches off its server-managed policy",
    ),
    default: false,
  },
  browser: {
    key: "browser.path",
    variable: "CAVEMAN_BROWSER",
    description: "the Chrome or Chromium to run; if empty, the one on PATH",
    default: "",
    expects: "the path of a program",
    check: (raw) => typeof raw === "string" ? raw.trim() : undefined,
  } satisfies Setting<string>,
} as const;

/** The setting that a key such as `think.mode` or `upstreams.anthropic` belongs to. */
export function settingOf(key: string): Setting | undefined {
  const family = key.replace(/\.[a-z][a-z\d-]*$/, ".NAME");
  return Object.values<Setting>(SETTINGS).find((setting) =>
    isFamily(setting) ? setting.key === family && key !== family : setting.key === key
  );
}

/** Whether a setting holds one value for each name. */
export function isFamily(setting: Setting): boolean {
  return setting.key.endsWith(".NAME");
}

/** A setting that is on unless it is turned off. */
function toggle(
  key: string,
  variable: Setting["variable"],
  description: string,
): Setting<boolean> & { default: boolean } {
  const check = (raw: unknown): boolean | undefined =>
    /^(true|on|yes|1)$/i.test(String(raw).trim()) ||
    (/^(false|off|no|0)$/i.test(String(raw).trim()) ? false : undefined);
  const turnOff = (current: boolean, wanted: boolean): boolean => current && wanted;
  return { key, variable, description, default: true, expects: "true or false", check, turnOff };
}

function checkList(raw: unknown): string[] | undefined {
  const items = typeof raw === "string" ? splitList(raw) : raw;
  if (!Array.isArray(items) || items.some((item) => typeof item !== "string")) return undefined;
  return items.map((item) => item.trim()).filter(Boolean);
}

function splitList(text: string): unknown {
  if (!text.trimStart().startsWith("[")) return text.split(",");
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A URL stands for its host and port. */
function checkHosts(raw: unknown): string[] | undefined {
  const hosts = checkList(raw)?.flatMap((item) => item.toLowerCase().split(/[\s;]+/)).map((item) =>
    /^https?:\/\//.test(item) ? URL.parse(item)?.host ?? item : item
  ).filter(Boolean);
  return hosts?.every((host) => /^[\w.:[\]-]+$|^[\da-f.:]+\/\d{1,3}$/.test(host))
    ? hosts
    : undefined;
}

function checkUrl(raw: unknown): string | undefined {
  if (typeof raw !== "string") return undefined;
  const url = URL.parse(raw);
  const usable = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  return usable ? raw.trim() : undefined;
}
