import { CavemanError } from "../engine/errors.ts";
import { createGateway, type GatewayOptions } from "./gateway.ts";

/** A gateway that is listening. */
export interface RunningGateway {
  /** The base URL for agents, with the prefix. */
  url: string;
  /** Stops listening, and resolves when the requests under way have ended. */
  shutdown(): Promise<void>;
}

const HOST = "127.0.0.1";

/** Serves a gateway on loopback. Port 0 takes a free one. */
export function serveGateway(
  { port, ...options }: GatewayOptions & { port: number },
): RunningGateway {
  const gateway = createGateway(options);
  configureNetwork();
  try {
    const server = Deno.serve(
      { hostname: HOST, port, automaticCompression: false, onListen() {}, onError },
      gateway,
    );
    return {
      url: `http://${HOST}:${server.addr.port}${options.prefix ?? ""}`,
      shutdown: () => server.shutdown(),
    };
  } catch (error) {
    if (
      !(error instanceof Deno.errors.AddrInUse || error instanceof Deno.errors.PermissionDenied)
    ) {
      throw error;
    }
    const cause = error instanceof Deno.errors.AddrInUse ? "in use" : "reserved";
    throw new CavemanError(`Port ${port} is ${cause}. Choose another with --port.`);
  }
}

/** The gateway answers its own errors, so this is a cut stream, which the client sees as cut. */
function onError(): Response {
  return new Response(null, { status: 502 });
}

/** The runtime reads these variables at its first fetch. */
function configureNetwork(): void {
  // It would send even loopback through a proxy.
  const exempt = ["NO_PROXY", "no_proxy"].flatMap((name) => Deno.env.get(name)?.split(",") ?? []);
  const hosts = new Set([
    ...exempt.filter(Boolean),
    "localhost",
    "127.0.0.0/8",
    "127.0.0.1",
    "::1",
  ]);
  Deno.env.set("NO_PROXY", [...hosts].join(","));
  // A company's inspection CA is among the system's roots, which it would ignore.
  if (!Deno.env.has("DENO_TLS_CA_STORE")) Deno.env.set("DENO_TLS_CA_STORE", "system,mozilla");
  // This would move the gateway off loopback.
  Deno.env.delete("DENO_SERVE_ADDRESS");
}
