import { SqliteStore } from "../../engine/ccr/sqlite_store.ts";
import { Engine } from "../../engine/engine.ts";
import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { serveGateway } from "../../gateway/serve.ts";
import { DIALECTS } from "./dialects.ts";
import { mockProvider } from "./provider.ts";
import { tempDir } from "./samples.ts";

export const TOOLS = ["Bash", "mcp__caveman__caveman_retrieve"];

/** A real gateway on SQLite, in front of a mock provider. */
export function testGateway({ dialect = DIALECTS[0], answer, ...first } = {}) {
  const home = tempDir();
  const provider = mockProvider(answer ?? (() => Response.json(dialect.reply)));
  const warnings = [];
  const warn = (message) => warnings.push(message);
  let running;

  function start({ budget, engine, ...options }) {
    const store = new SqliteStore(`${home.path}/store.db`, { budget, warn });
    const parts = {
      engine: new Engine({ store, ...engine }),
      ledger: new SqliteLedger(`${home.path}/ledger.db`),
    };
    const upstreams = { [dialect.upstream]: provider.url };
    running = serveGateway({ port: 0, mode: "compress", upstreams, warn, ...parts, ...options });
    Object.assign(gateway, parts, { url: running.url });
  }

  async function stop() {
    await running.shutdown();
    await gateway.engine[Symbol.asyncDispose]();
    await gateway.ledger[Symbol.asyncDispose]();
  }

  const gateway = {
    home: home.path,
    provider,
    warnings,
    /** Posts a body, and returns the response. */
    post: (body, { path = dialect.path, ...init } = {}) =>
      fetch(gateway.url + path, { method: "POST", body, ...init }),
    /** Posts a body, and returns what the provider received. */
    async relay(body, init) {
      await (await gateway.post(body, init)).bytes();
      return provider.received.at(-1);
    },
    /** Sends a conversation, and returns its results as the provider received them. */
    async send(turns, { tools = TOOLS, ...init } = {}) {
      const { text } = await gateway.relay(JSON.stringify(dialect.request(turns, tools)), init);
      return dialect.results(JSON.parse(text));
    },
    async restart(options = {}, between = () => {}) {
      await stop();
      await between();
      start(options);
    },
    async [Symbol.asyncDispose]() {
      await stop();
      await provider[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
  start(first);
  return gateway;
}
