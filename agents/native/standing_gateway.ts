import { createHash } from "node:crypto";
import { get } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type Identity, IDENTITY_PATH } from "../../gateway/identity.ts";
import { selfInvocation } from "../self.ts";

/** A gateway that is busy with a large result answers well within this. */
const ANSWER_MS = 5_000;
/** A start takes a fraction of a second, and far longer after an upgrade or on a busy machine. */
const START_MS = 20_000;
const POLL_MS = 50;

/** Tells one home from another, and does not disclose its path. */
export function homeId(home: string): string {
  return createHash("sha256").update(Deno.realPathSync(home)).digest("hex");
}

/** What holds an address: this home's gateway, something else, or nothing. */
export function listenerAt(gateway: string, home: string): Promise<Identity | "other" | "none"> {
  // Unlike fetch, this never goes through a proxy.
  return new Promise((resolve) => {
    const options = { agent: false, signal: AbortSignal.timeout(ANSWER_MS) };
    get(gateway + IDENTITY_PATH, options, async (response) => {
      const identity = await json(response).catch(() => undefined) as Identity | undefined;
      resolve(identity?.home === homeId(home) ? identity : "other");
    }).on("error", (error: Error & { code?: string }) => {
      resolve(error.code === "ECONNREFUSED" ? "none" : "other");
    });
  });
}

/** Starts the standing gateway unless it runs. Resolves to what is wrong, if it cannot be used. */
export async function ensureGateway(gateway: string, home: string): Promise<string | undefined> {
  const { port } = new URL(gateway);
  let listener = await listenerAt(gateway, home);
  if (listener === "none") {
    const { command, args } = selfInvocation("start", "--port", port);
    const io = { stdin: "null", stdout: "null", stderr: "null" } as const;
    // It serves every project, so it must not read this one's settings, nor become a team's.
    const env = { CAVEMAN_DATABASE_URL: "" };
    new Deno.Command(command, { args, env, cwd: home, detached: true, ...io }).spawn().unref();
  }
  // If two sessions start at once, one gateway gets the port and serves both.
  for (const deadline = Date.now() + START_MS; listener === "none" && Date.now() < deadline;) {
    await sleep(POLL_MS);
    listener = await listenerAt(gateway, home);
  }
  if (listener === "none") return "The gateway did not start. Run caveman start to see why.";
  return listener === "other" ? portTaken(gateway) : undefined;
}

/** The message for a port that something else holds. */
export function portTaken(gateway: string): string {
  return `Port ${new URL(gateway).port} is held by another program, or another home's gateway. ` +
    "Stop that, or choose a port with caveman config set gateway.port NUMBER and run setup again.";
}
