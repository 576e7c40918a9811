import { encode } from "../../engine/text.ts";
import type { Mode } from "../evidence/ledger.ts";
import type { Governor } from "../gateway.ts";
import { Json } from "../json.ts";
import type { Protocol } from "../protocols/protocol.ts";
import { Refusal } from "../providers/refusal.ts";
import { providerNamed } from "../providers/registry.ts";
import { Upstreams } from "../providers/upstreams.ts";

/** An organisation's rules. A list that is absent allows anything. */
export interface Policy {
  /** Upstreams' names, and hosts. A host may start or end with `*`. */
  upstreams?: string[];
  /** Model ids, which may start or end with `*`. */
  models?: string[];
  modes?: Mode[];
  /** How long after its last use content is removed. Without it, nothing is. */
  retentionMs?: number;
  /** Requests a minute, and stored bytes, for each member who has no limit of their own. */
  rate?: number;
  budget?: number;
}

/** Rules to set. `null` lifts one. */
export type PolicyChanges = { [Rule in keyof Policy]?: Policy[Rule] | null };

/** Azure runs the deployment in the path, whatever the body says. */
const DEPLOYMENT = /\/deployments\/([^/]+)/i;
/** So does Google with the resource before a method, which may be a tuned model or an endpoint. */
const RESOURCE = /\/(?!v1internal:)([^/:]+):\w+$/;
/** What Gemini CLI posts to sign in. Neither runs a model. */
const SIGN_IN = /\/v1internal:(loadCodeAssist|onboardUser)$/;

/** The mode of a request: the one it asks for, or else the gateway's, or else the first allowed. */
export function modeUnder({ modes }: Policy, asked: Mode | undefined, usual: Mode): Mode {
  if (!modes || modes.includes(asked ?? usual)) return asked ?? usual;
  if (asked) throw broken("modes", modes, `${asked} mode`);
  return modes[0];
}

/** Holds one request to a policy. `named` are the gateway's upstreams. */
export function governorOf(
  { upstreams, models }: Policy,
  named: Readonly<Record<string, string>> = {},
): Governor {
  return {
    checkUpstream(url): void {
      const allows = (entry: string): boolean =>
        Object.hasOwn(named, entry) || providerNamed(entry)
          ? originOf(entry, named, url) === url.origin
          : matches(entry, url.host);
      if (upstreams && !upstreams.some(allows)) throw broken("upstreams", upstreams, url.host);
    },
    checkModel(path, protocol, body): void {
      if (!models || SIGN_IN.test(path)) return;
      const asked = protocol && body ? modelsIn(protocol, body, path) : [];
      if (!asked.length) throw broken("models", models, "a request whose model cannot be read");
      const other = asked.find((model) => !models.some((pattern) => matches(pattern, model)));
      if (other !== undefined) throw broken("models", models, JSON.stringify(other.slice(0, 200)));
    },
  };
}

/** Where a name would send this path. Some providers have a host for each region. */
function originOf(name: string, named: Readonly<Record<string, string>>, url: URL): string {
  if (!named[name] && !providerNamed(name)?.base) return "";
  return new Upstreams(named).route(`/${name}${url.pathname}`, "", new Headers()).url.origin;
}

/** Every model that a request names: in its body, in its path, and as OpenRouter's fallbacks. */
function modelsIn(protocol: Protocol, body: Json, path: string): string[] {
  try {
    const isRun = protocol.endpoint(path) === "inference";
    return [
      protocol.model(body, path),
      isRun ? protocol.model(Json.parse(encode("{}")), path) : undefined,
      isRun ? RESOURCE.exec(decodeURIComponent(path))?.[1] : undefined,
      DEPLOYMENT.exec(decodeURIComponent(path))?.[1],
      ...body.get("models")?.items.map((each) => each.string) ?? [],
    ].filter((model) => model !== undefined);
  } catch {
    return [];
  }
}

function matches(pattern: string, text: string): boolean {
  const core = pattern.replace(/^\*|\*$/g, "");
  if (pattern.startsWith("*")) {
    return pattern.endsWith("*") ? text.includes(core) : text.endsWith(core);
  }
  return pattern.endsWith("*") ? text.startsWith(core) : text === core;
}

function broken(rule: string, allowed: readonly string[], what: string): Refusal {
  return new Refusal(
    403,
    `your organisation's rule "${rule}" does not allow ${what}. It allows: ${allowed.join(", ")}.`,
  );
}
