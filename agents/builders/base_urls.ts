import { type Env, isWebAddress, seeThrough } from "../launch/environment.ts";
import type { Profile } from "../profile.ts";
import type { Offer } from "./builder.ts";

/** A profile's base-URL variables, set against the user's own values of them. */
export interface BaseUrls {
  /** The user's upstreams, by variable. */
  own: Env;
  /** Variables to leave unset, as ours might displace an upstream that is named elsewhere. */
  omitted: string[];
}

/**
 * Finds the user's upstreams in `env`. Variables with one template are spellings of one setting:
 * if the user sets one, or `elsewhere` does, the others must not appear with the default.
 */
export function readBaseUrls(
  { injection, protocol }: Profile,
  env: Env,
  elsewhere: Env = {},
): BaseUrls | { unrouted: string } {
  const templates = Object.entries(injection.env ?? {})
    .filter(([, template]) => /^\{\{cave_(base|proxy)_url/.test(template));
  const own: Env = {};
  for (const [name, template] of templates) {
    const provider = template.split("/")[1] || protocol.split("-")[0];
    const url = env[name] && seeThrough(env[name].trim(), provider, env);
    if (!url) continue;
    if (!isPresentable(url)) return { unrouted: `${name} is not a plain http or https address` };
    own[name] = url;
  }
  const named = templates.filter(([name]) => own[name] || elsewhere[name]).map(([, text]) => text);
  const omitted = templates.filter(([name, text]) => !own[name] && named.includes(text));
  return { own, omitted: omitted.map(([name]) => name) };
}

/** The offered variables, with each of the user's upstreams presented through the gateway. */
export function withBaseUrls(variables: Env, { own, omitted }: BaseUrls, { present }: Offer): Env {
  return Object.fromEntries(
    Object.entries(variables).filter(([name]) => !omitted.includes(name))
      .map(([name, value]) => [name, own[name] ? present(own[name]) : value]),
  );
}

/** Whether a URL survives as a path at the gateway. A password or an unexpanded `${…}` does not. */
export function isPresentable(url: string): boolean {
  if (!isWebAddress(url) || url.includes("${")) return false;
  const { username, password } = new URL(url);
  return !username && !password;
}

/** Whether others may also read it, as they can a process's arguments. A query may hold a key. */
export function isShowable(url: string): boolean {
  return isPresentable(url) && !url.includes("?");
}
