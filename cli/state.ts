import { TeamEngine } from "../agents/team/team_engine.ts";
import { SqliteStore, type SqliteStoreOptions } from "../engine/ccr/sqlite_store.ts";
import type { Engine, EngineOptions } from "../engine/engine.ts";
import type { SqliteLedger } from "../gateway/evidence/sqlite_ledger.ts";
import { within } from "../hooks/paths.ts";
import type { Settings } from "./settings.ts";

type Warn = (message: string) => void;

/** The home's store, and an engine on it. */
export interface EngineState extends AsyncDisposable {
  store: SqliteStore;
  engine: Engine;
}

/** Everything that a gateway needs from the home. */
export interface State extends EngineState {
  ledger: SqliteLedger;
}

/** How a command uses the store. */
type Use = Pick<EngineOptions, "project"> & Pick<SqliteStoreOptions, "brief">;

/** Opens the store and the engine, for commands that need no ledger. */
export function openEngine(
  { home, gateway, budget, exclude, toon, sparseNumbers }: Settings,
  warn: Warn,
  { project, brief }: Use = {},
): EngineState {
  const store = new SqliteStore(within(home, "store.db"), { budget, warn, brief });
  const engine = new TeamEngine(
    { store, exclude, toon, sparseNumbers, project },
    async (handle) => {
      const { chosenTeam } = await import("./team_client.ts");
      return chosenTeam({ home, gateway })?.original(handle);
    },
  );
  return { store, engine, [Symbol.asyncDispose]: () => engine[Symbol.asyncDispose]() };
}

/** Loads and opens the ledger. */
export async function openLedger({ home }: Settings, warn: Warn): Promise<SqliteLedger> {
  const { SqliteLedger } = await import("../gateway/evidence/sqlite_ledger.ts");
  return new SqliteLedger(within(home, "ledger.db"), { warn });
}

/** Opens the store, the engine and the ledger. */
export async function openState(settings: Settings, warn: Warn, project?: string): Promise<State> {
  const opened = new AsyncDisposableStack();
  const ledger = opened.use(await openLedger(settings, warn));
  const { store, engine } = opened.use(openEngine(settings, warn, { project }));
  return { store, engine, ledger, [Symbol.asyncDispose]: () => opened.disposeAsync() };
}
