import { CavemanError } from "../../engine/errors.ts";

/** Where each provider's requests go unless the user names another upstream. */
const DEFAULT_UPSTREAMS: Readonly<Record<string, string>> = {
  anthropic: "https://api.anthropic.com",
};

/** Maps the gateway's paths to upstream URLs. */
export class Upstreams {
  readonly #bases = new Map<string, URL>();

  /** Throws if a name is unknown or a URL is not http or https. */
  constructor(named: Readonly<Record<string, string>>) {
    for (const [name, base] of Object.entries({ ...DEFAULT_UPSTREAMS, ...named })) {
      if (!Object.hasOwn(DEFAULT_UPSTREAMS, name)) {
        const names = Object.keys(DEFAULT_UPSTREAMS).join(", ");
        throw new CavemanError(`There is no upstream "${name}". Use one of: ${names}.`);
      }
      const url = URL.parse(base);
      if (!url || !/^https?:$/.test(url.protocol)) {
        throw new CavemanError(
          `The ${name} upstream is not a URL. Start it with https:// or http://.`,
        );
      }
      this.#bases.set(name, url);
    }
  }

  /** The upstream's own path and query stay in front of the request's. */
  urlFor(path: string, query: string): URL {
    const name = path.split("/")[1];
    const named = this.#bases.get(name);
    const url = new URL(named ?? this.#bases.get("anthropic")!);
    url.pathname = url.pathname.replace(/\/+$/, "") + (named ? path.slice(name.length + 1) : path);
    url.search = [url.search.slice(1), query.slice(1)].filter(Boolean).join("&");
    return url;
  }
}
