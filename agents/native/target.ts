import { CavemanError } from "../../engine/errors.ts";
import { viaUrl } from "../../gateway/providers/via.ts";
import { isShowable } from "../builders/base_urls.ts";
import type { Request } from "../builders/builder.ts";
import { exemptsGateway, isProxied } from "../builders/variables.ts";
import { type Env, isAt, seeThrough } from "../launch/environment.ts";
import type { Installation } from "./installation.ts";
import type { Entry, NativeRecord } from "./record.ts";

/** What a native setup is asked for. */
export interface Order extends Omit<Request, "args" | "terminal"> {
  launcher: string;
  /** With `--route`, the standing gateway's address. */
  gateway?: string;
}

/** One agent's native setup. */
export interface Target {
  /** Adds everything, and returns the route if it made one. */
  install(installation: Installation, order: Order): NativeRecord["route"];
  /** Runs before the entries are undone, and returns what to do after. */
  aroundUndo?(installation: Installation, entries: readonly Entry[]): () => void;
}

/** The error for a set-up that `--route` cannot keep working. */
export function cannotRoute(cause: string): CavemanError {
  return new CavemanError(`Cannot route: ${cause}. No file was changed. Try without --route.`);
}

/** The base URL that leads through the standing gateway to where requests go now. */
export function routeThrough(
  gateway: string,
  provider: string,
  own: string | undefined,
  env: Env,
): { url: string; gateway: string; upstream?: string } {
  const lists = [env.NO_PROXY, env.no_proxy].filter(Boolean);
  if (isProxied(env) && !(lists.length && lists.every(exemptsGateway))) {
    throw cannotRoute("your proxy would get the gateway's traffic, as NO_PROXY lacks 127.0.0.1");
  }
  const upstream = own ? seeThrough(own, provider, env) : undefined;
  if (!upstream) return { url: `${gateway}/${provider}`, gateway };
  if (isAt(gateway, upstream)) return { url: upstream, gateway };
  if (!isShowable(upstream)) {
    throw cannotRoute("your base URL is not a web address, or has a password or a query");
  }
  return { url: viaUrl(gateway, upstream), gateway, upstream };
}
