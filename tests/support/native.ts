import assert from "node:assert/strict";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { listenerAt } from "../../agents/native/standing_gateway.ts";
import { type Desk, isListening, until } from "./desk.ts";
import { quietPort } from "./ports.ts";

/** Runs a native setup that must succeed. */
export async function setUp(desk: Desk, agent: string, flags: string[] = [], env = {}) {
  const args = ["setup", "--agent-native", agent, ...flags];
  const run = await desk.caveman(args, { NO_PROXY: "127.0.0.1", ...env });
  assert.equal(run.code, 0, run.stderr);
  return run;
}

/** Gives the desk's standing gateway a free port. Disposing of it stops that gateway. */
export function standingPort(desk: Desk) {
  const port = quietPort();
  desk.write("home/config.json", JSON.stringify({ gateway: { port } }));
  const url = `http://127.0.0.1:${port}`;
  return {
    port,
    url,
    async [Symbol.asyncDispose]() {
      const identity = await listenerAt(url, desk.home);
      if (typeof identity !== "object") return;
      Deno.kill(identity.pid);
      await until(async () => !await isListening(url));
    },
  };
}

/** Everything in the user's home: each mode, and each file's text or link's target. */
export function snapshot(desk: Desk) {
  const root = join(desk.dir, "user");
  return Object.fromEntries(
    readdirSync(root, { recursive: true }).sort().map((name) => {
      const path = join(root, name), info = lstatSync(path);
      const link = info.isSymbolicLink() && Deno.readLinkSync(path);
      return [name, [info.mode, link || info.isFile() && Deno.readFileSync(path).join()]];
    }),
  );
}
