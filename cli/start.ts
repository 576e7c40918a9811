import { nativeRoutes } from "../agents/native/record.ts";
import { homeId } from "../agents/native/standing_gateway.ts";
import { type RunningGateway, serveGateway } from "../gateway/serve.ts";
import { type Syntax, withArgs } from "./args.ts";
import { DATABASE_OPTION, databaseUrl } from "./database_url.ts";
import { parsePort } from "./port.ts";
import { SETTINGS } from "./setting_table.ts";
import { loadSettings, type Settings, warnOfIdlePixels } from "./settings.ts";
import { openState } from "./state.ts";
import { printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

const STOP_SIGNALS = ["SIGINT", Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM"] as const;

export const syntax: Syntax = {
  name: "start",
  description: "Run a gateway until it is interrupted, and print its address. " +
    "With a database, it is a replica of a team's gateway.",
  options: {
    "--port <number>": `the port; 0 picks a free one (default: ${SETTINGS.port.default})`,
    "--mode <mode>": "compress, record to change nothing and only count, or pixel",
    "--upstream <NAME=URL...>":
      "send requests under /NAME, or for that provider, to URL; may be repeated",
    ...DATABASE_OPTION,
    "--host <address>": "where to listen; beyond loopback needs a database (default: 127.0.0.1)",
  },
};

interface Options {
  port?: string;
  mode?: string;
  upstream?: string[];
  database?: string;
  host?: string;
}

/** `caveman start`: the standing gateway. */
export function run(args: string[]): Promise<number> {
  return withArgs<Options>(syntax, args, async (options) => {
    const port = options.port === undefined ? undefined : parsePort(options.port);
    const settings = await loadSettings({
      mode: options.mode,
      upstreams: Object.fromEntries((options.upstream ?? []).map(parseUpstream)),
    });
    warnOfIdlePixels(settings);
    await using opened = new AsyncDisposableStack();
    const gateway = await serve({ ...settings, port: port ?? settings.port }, options, opened);
    const stopped = stopSignal();
    await printLine(gateway.url);
    warn(`The gateway is running in ${settings.mode} mode. Ctrl-C stops it.`);
    await stopped;
    await gateway.shutdown();
  });
}

async function serve(
  settings: Settings,
  options: Options,
  opened: AsyncDisposableStack,
): Promise<RunningGateway> {
  const { home, port, mode, upstreams, allowlist, pixelModels } = settings;
  const host = options.host?.replace(/^\[|\]$/g, "");
  const common = { host, port, mode, pixelModels, upstreams, guard: { allowlist }, warn };
  const database = databaseUrl(options);
  if (database !== undefined) {
    const { serveReplica } = await import("../gateway/team/replica.ts");
    const { exclude, toon, sparseNumbers } = settings;
    return serveReplica({ ...common, database, rules: { exclude, toon, sparseNumbers } });
  }
  const { engine, ledger } = opened.use(await openState(settings, warn));
  return serveGateway({
    ...common,
    engine,
    ledger,
    identity: { home: homeId(home), pid: Deno.pid },
    // Read for each request, as an agent may be set up while the gateway runs.
    isUsersOwn: ({ origin }) =>
      nativeRoutes(home).some(({ upstream = "" }) => URL.parse(upstream)?.origin === origin),
  });
}

/** Resolves on the first signal. A second one ends the process without waiting for streams. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      for (const signal of STOP_SIGNALS) Deno.removeSignalListener(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) Deno.addSignalListener(signal, stop);
  });
}

function parseUpstream(text: string): [name: string, url: string] {
  const match = /^([\w-]+)=(.*)$/.exec(text);
  if (match) return [match[1].toLowerCase(), match[2]];
  throw new UsageError("--upstream must be NAME=URL, as in anthropic=https://example.com.");
}
