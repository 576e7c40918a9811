import { type Address, listen, type RunningGateway } from "../serve.ts";
import { causeOf, connect, openMigrated } from "./database.ts";
import { PostgresLedger } from "./postgres_ledger.ts";
import { sweep, SWEEP_MS } from "./retention.ts";
import { createTeamGateway, type TeamOptions } from "./team_gateway.ts";

/** Options of {@linkcode serveReplica}. */
export interface ReplicaOptions extends Omit<TeamOptions, "sql" | "ledger">, Address {
  /** A `postgres://` URL. */
  database: string;
}

/** An outage fails every request alike, so each warning is given once in this time. */
const QUIET_MS = 60_000;

/** Migrates the database, and serves a team's gateway on it. */
export async function serveReplica(
  { database, host, port, ...options }: ReplicaOptions,
): Promise<RunningGateway> {
  await using opened = new AsyncDisposableStack();
  const every = (ms: number, work: () => void): void =>
    void opened.adopt(setInterval(work, ms), clearInterval);
  const warned = new Set<string>();
  const warn = (message: string): void => {
    if (!warned.has(message)) options.warn(message);
    warned.add(message);
  };
  every(QUIET_MS, () => warned.clear());

  const chores = opened.use(await openMigrated(database));
  const sql = opened.use(await connect(database, "turns"));
  const ledger = opened.use(new PostgresLedger(sql, warn));
  const gateway = listen(createTeamGateway({ ...options, sql, ledger, warn }), { host, port });
  opened.defer(gateway.shutdown);

  const applyRetention = (): void =>
    void sweep(chores, SWEEP_MS).catch((error) => warn(`Cannot prune (${causeOf(error)}).`));
  applyRetention();
  every(SWEEP_MS / 4, applyRetention);

  const running = opened.move();
  return { url: gateway.url, shutdown: () => running.disposeAsync() };
}
