import type { Env } from "../launch/environment.ts";
import type { KeyCheck } from "../launch/key_check.ts";
import type { Mirror } from "../launch/mirror.ts";
import type { Kit } from "../native/kit.ts";
import type { Invocation } from "../self.ts";

/** A launch as the user asked for it. */
export interface Request {
  args: string[];
  env: Env;
  cwd: string;
  /** The user's home folder. */
  userHome: string;
  /** Whether the agent can ask the user questions. */
  terminal: boolean;
  /** Whether the user lets a Claude Team or Enterprise login be routed. */
  routesOrganisations?: boolean;
}

/** What the launcher offers a builder once the gateway listens. */
export interface Offer {
  /** The gateway's address, with its prefix and no final slash. */
  url: string;
  /** The address to give the agent in place of an upstream's. */
  present(upstream: string): string;
  /** The same for each of the route's upstreams that the gateway does not know by name. */
  presented: Env;
  /** The variables that keep loopback from the user's proxy. */
  exemptions: Env;
  /**
   * The profile's injection, rendered: the arguments that go before the user's, the files, and the
   * variables, `env` among them. Nothing of it is applied unless the wiring includes it.
   */
  injected: Required<Wiring>;
  /** Whether the model gets the retrieve tool. With `--off` it does not. */
  retrieves: boolean;
  /** The skills, and the launcher for hooks. With `--off` there are none. */
  kit?: Kit;
  /** A private folder that lasts as long as the gateway. */
  folder: string;
  /** Variables that route the agent, and that its own children should inherit. */
  env: Env;
  /** Caveman's MCP server. While it runs, so does the gateway. */
  mcp: Invocation & { env: Env };
}

/** How to start the agent. */
export interface Wiring {
  /** All the arguments, the user's included. */
  args: string[];
  /** Additions to the process environment. */
  env?: Env;
  /** Files to write into the launch's folder, by path: a string as it is, the rest as JSON. */
  files?: Record<string, unknown>;
}

/** A launch that can go through a gateway. */
export interface Route {
  /** The user's own base URLs, by provider. One that is missing is the provider's default. */
  upstreams: Env;
  /** The environment as the agent would see it, which decides the proxy and certificates. */
  env: Env;
  /** Requests have an AWS signature, which the gateway must make anew. */
  isSigned?: boolean;
  /** Set if the upstream has a key of its own. */
  keyCheck?: KeyCheck;
  /** The agent's work starts only after its command has returned. */
  background?: boolean;
  /**
   * Files that replace the wiring's when a launch ends in the background. The agent may restart
   * such work later with the same arguments, which must then name no dead address.
   */
  afterwards?: Record<string, unknown>;
  /** Made only for a launch that retrieves. Its `at` is relative to the launch's folder. */
  mirror?: Mirror;
  wire(offer: Offer): Wiring;
}

/** A launch that cannot go through a gateway. */
export interface Unrouted {
  /** Why not. */
  unrouted: string;
  /** All the arguments, if the agent is to have the command hook instead. */
  hooked?(kit: Kit): string[];
}

/** Reads the user's set-up, changing nothing. */
export type Builder = (request: Request) => Route | Unrouted;
