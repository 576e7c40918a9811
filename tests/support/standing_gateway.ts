// A standing gateway in a process of its own, where every name stands for loopback. The first line
// on stdin gives its upstreams. Each later one asks how much memory it holds.
import { messages } from "../../agents/launch/gateway_process.ts";
import { Engine } from "../../engine/engine.ts";
import { SqliteLedger } from "../../gateway/evidence/sqlite_ledger.ts";
import { serveGateway } from "../../gateway/serve.ts";

const input = messages(Deno.stdin.readable);
const { url } = serveGateway({
  port: 0,
  mode: "compress",
  engine: new Engine(),
  ledger: new SqliteLedger("ledger.db"),
  upstreams: (await input.next()).value,
  guard: { allowlist: ["127.0.0.1"], resolve: () => Promise.resolve(["127.0.0.1"]) },
});
console.log(JSON.stringify(url));
for await (const _ of input) {
  // Buffers are freed a moment after the collection that finds them.
  for (let i = 0; i < 3; i++) await globalThis.gc({ type: "major", execution: "async" });
  const { heapUsed, external } = Deno.memoryUsage();
  console.log(heapUsed + external);
}
