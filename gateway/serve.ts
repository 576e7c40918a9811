import { CavemanError, messageOf } from "../engine/errors.ts";
import { createGateway, type GatewayOptions } from "./gateway.ts";
import { LOOPBACK_HOST } from "./headers.ts";
import { networkVariables } from "./network.ts";

/** A gateway that is listening. */
export interface RunningGateway {
  /** The base URL for agents, with the prefix. */
  url: string;
  /** Stops listening, and resolves when the requests under way have ended. */
  shutdown(): Promise<void>;
}

/** Where to listen. Port 0 takes a free one. */
export interface Address {
  /** Defaults to 127.0.0.1. */
  host?: string;
  port: number;
}

/** Serves a gateway that asks for no key, and so only on loopback. */
export function serveGateway(
  { host, port, ...options }: GatewayOptions & Address,
): RunningGateway {
  if (host !== undefined && !LOOPBACK_HOST.test(inUrl(host))) {
    throw new CavemanError(
      `A gateway without keys listens only on loopback, not on ${host}. Add --database for keys.`,
    );
  }
  return listen(createGateway(options), { host, port }, options.prefix);
}

/** Serves a gateway's handler, which may answer only under a `prefix`. */
export function listen(
  gateway: (request: Request) => Promise<Response>,
  { host = "127.0.0.1", port }: Address,
  prefix = "",
): RunningGateway {
  configureNetwork();
  try {
    const server = Deno.serve(
      { hostname: host, port, automaticCompression: false, onListen() {}, onError },
      gateway,
    );
    return {
      url: `http://${inUrl(host)}:${server.addr.port}${prefix}`,
      shutdown: () => server.shutdown(),
    };
  } catch (error) {
    if (
      !(error instanceof Deno.errors.AddrInUse || error instanceof Deno.errors.PermissionDenied)
    ) {
      throw new CavemanError(`Cannot listen on ${host} (${messageOf(error)}). Check --host.`);
    }
    const cause = error instanceof Deno.errors.AddrInUse ? "in use" : "reserved";
    throw new CavemanError(`Port ${port} is ${cause}. Choose another with --port.`);
  }
}

function inUrl(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

/** The gateway answers its own errors, so this is a cut stream, which the client sees as cut. */
function onError(): Response {
  return new Response(null, { status: 502 });
}

function configureNetwork(): void {
  for (const pair of Object.entries(networkVariables(Deno.env.toObject()))) Deno.env.set(...pair);
  // This would move the gateway off loopback.
  Deno.env.delete("DENO_SERVE_ADDRESS");
}
