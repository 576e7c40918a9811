import { randomBytes } from "node:crypto";
import { handleOf } from "../../../engine/ccr/handle.ts";
import { CavemanError, messageOf } from "../../../engine/errors.ts";
import { isForeign } from "../../headers.ts";
import { createDashboard } from "./dashboard.ts";
import type { Source } from "./source.ts";

/** A dashboard that is listening. */
export interface LocalDashboard extends AsyncDisposable {
  /** The page's address. The token is its fragment, which a browser sends to no server. */
  link: string;
  finished: Promise<void>;
}

const HOST = "127.0.0.1";

/** Serves a dashboard on loopback, behind a new token. Port 0 takes a free one. */
export function serveDashboard(source: Source, port: number): LocalDashboard {
  const token = randomBytes(24).toString("base64url");
  const dashboard = createDashboard({
    // Comparing hashes takes a time that says nothing of the token.
    sourceFor: (given) => handleOf(given) === handleOf(token) ? source : undefined,
    // Another port of this machine is another site.
    isForeign: (request, url) =>
      isForeign(request, url) || (request.headers.get("origin") ?? url.origin) !== url.origin,
  });
  // This would move the dashboard off loopback.
  Deno.env.delete("DENO_SERVE_ADDRESS");
  try {
    const server = Deno.serve({ hostname: HOST, port, onListen() {} }, dashboard);
    return {
      link: `http://${HOST}:${server.addr.port}/#${token}`,
      finished: server.finished,
      [Symbol.asyncDispose]: () => server.shutdown(),
    };
  } catch (error) {
    throw new CavemanError(`Port ${port}: ${messageOf(error)}. Choose another with --port.`);
  }
}
