import { CavemanError } from "../../engine/errors.ts";
import { Refusal } from "./refusal.ts";
import { type Clues, type Provider, providerNamed, PROVIDERS } from "./registry.ts";
import { presentedUrl } from "./via.ts";

/** Where a request goes. One that is not `trusted` must pass the SSRF guard. */
export interface Route {
  url: URL;
  trusted: boolean;
}

/** Keys that say whose they are. */
const BRANDED_KEY = /^(sk-(ant|or|proj|svcacct)-|gsk_|xai-|AIza|ya29\.|hf_|pplx-|nvapi-|gh[opu]_)/;
/** What clients put in front of a path, and users also at the end of a base. */
const SHARED_PART = /^(\/backend-api\/codex|(\/openai)?\/v\d\w*|\/openai)(?=[/:]|$)/;
/** An OpenAI-style base that has its own stand-in for `/v1`. */
const VERSIONED_BASE = /\/v\d\w*(\/openai)?$/;

/** Maps the gateway's paths to upstream URLs. */
export class Upstreams {
  readonly #named = new Map<string, URL>();
  readonly #launch: boolean;

  /** Throws if a name cannot be used or a URL is not http or https. */
  constructor(named: Readonly<Record<string, string>>, { launch = false } = {}) {
    this.#launch = launch;
    for (const [name, base] of Object.entries(named)) {
      if (/^(via|v\d\w*|model|models|chat|responses|backend-api)$/.test(name)) {
        throw new CavemanError(`"${name}" starts other paths, so it cannot name an upstream.`);
      }
      const url = URL.parse(base);
      if (!url || !/^https?:$/.test(url.protocol)) {
        throw new CavemanError(
          `The ${name} upstream is not a URL. Start it with https:// or http://.`,
        );
      }
      this.#named.set(name, url);
    }
  }

  /** Throws a {@linkcode Refusal} rather than guess. */
  route(path: string, query: string, headers: Headers): Route {
    if (path.startsWith("/via/")) {
      const url = presentedUrl(path, query);
      const known = [...this.#named.values()].some(({ origin }) => origin === url.origin);
      return { url, trusted: this.#launch || known };
    }
    const [name, rest] = this.#choose(cluesOf(path, headers));
    const url = new URL(
      this.#named.get(name) ?? defaultBase(providerNamed(name)!, rest, this.#launch),
    );
    // Bedrock lists its models on another host than the one that runs them.
    if (rest.startsWith("/inference-profiles")) {
      url.hostname = url.hostname.replace(
        /^bedrock-runtime(?=[\w.-]*\.amazonaws\.com$)/,
        "bedrock",
      );
    }
    url.pathname = joinPaths(name, url.pathname.replace(/\/+$/, ""), rest);
    url.search = [url.search.slice(1), query.slice(1)].filter(Boolean).join("&");
    return { url, trusted: true };
  }

  /** The upstream's name, and the path without it. */
  #choose(clues: Clues): [name: string, rest: string] {
    const { path, key } = clues;
    const sole = this.#named.size === 1 ? [...this.#named.keys()][0] : undefined;
    const first = path.split("/")[1];
    if (this.#named.has(first) || providerNamed(first)) {
      const rest = path.slice(first.length + 1);
      const owner = first === "openai" && PROVIDERS.find((each) => each.claimsOpenai?.(clues));
      if (!owner) return [first, rest];
      // The agent was already sending this login to the user's own upstream.
      if (this.#launch && this.#named.has(first) && !this.#named.has(owner.name)) {
        return [first, rest];
      }
      return [owner.name, owner.name === "chatgpt" ? rest : path];
    }
    if (this.#launch && sole) return [sole, path];
    const provider = PROVIDERS.find((each) => each.claims(clues));
    if (provider && !this.#doubts(provider, key)) return [provider.name, path];
    if (!provider && sole && !key) return [sole, path];
    const names = new Set([...this.#named.keys(), ...PROVIDERS.map(({ name }) => name)]);
    throw new Refusal(
      404,
      "cannot tell which provider this request is for. Add /NAME to the base URL, with one of: " +
        `${[...names].join(", ")}. For another host, add /via/https/HOST.`,
    );
  }

  /** Whether a key on its way to a provider's own host may be another company's. */
  #doubts({ name, keys }: Provider, key: string): boolean {
    if (!key || !keys || keys.test(key) || this.#named.has(name)) return false;
    return BRANDED_KEY.test(key) || [...this.#named.keys()].some((each) => !providerNamed(each));
  }
}

/** The provider that a request seems meant for. Good for an error's shape, not for routing. */
export function likelyProvider(path: string, headers: Headers): Provider | undefined {
  const clues = cluesOf(path, headers);
  return providerNamed(path.split("/")[1]) ?? PROVIDERS.find((each) => each.claims(clues));
}

function cluesOf(path: string, headers: Headers): Clues {
  const key = headers.get("authorization")?.replace(/^bearer\s+/i, "") ?? headers.get("x-api-key");
  return { path, headers, key: key ?? "" };
}

function defaultBase({ name, base, example }: Provider, path: string, launch: boolean): string {
  if (!base) {
    const fix = launch
      ? `Give the agent its base URL, as in ${example}.`
      : `Start the gateway with --upstream ${name}=${example}.`;
    throw new Refusal(400, `${name} has no default host. ${fix}`);
  }
  if (name !== "vertex") return base;
  // Vertex serves each location from its own host.
  const location = /\/locations\/([a-z\d-]+)(\/|$)/.exec(path)?.[1] ?? "global";
  const host = /^(us|eu)$/.test(location)
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location === "global" ? "" : `${location}-`}aiplatform.googleapis.com`;
  return `https://${host}${path.startsWith("/v1") ? "" : "/v1"}`;
}

/** The base's path stays in front, and a version that both have is written once. */
function joinPaths(name: string, base: string, path: string): string {
  const shared = SHARED_PART.exec(path)?.[0];
  if (!shared) return base + path;
  const likeOpenai = providerNamed(name)?.errors.startsWith("openai") ?? true;
  const replaced = shared === "/v1" &&
    (name === "chatgpt" ? base.endsWith("/codex") : likeOpenai && VERSIONED_BASE.test(base));
  if (replaced || base.endsWith(shared)) return base + path.slice(shared.length);
  return base + (base.endsWith("/openai") ? path.replace(/^\/openai(?=\/)/, "") : path);
}
