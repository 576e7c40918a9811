import process from "node:process";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { CavemanError } from "../../engine/errors.ts";
import type { Mode, Origin } from "../../gateway/evidence/ledger.ts";
import { selfInvocation } from "../self.ts";
import type { RelayTarget } from "../team/relay.ts";
import type { Env } from "./environment.ts";
import type { KeyCheck } from "./key_check.ts";
import { holdLease, isLeased } from "./lease.ts";

// The launcher writes two lines of JSON to the gateway's stdin, an `Order` and the agent's process
// id, and reads one `Answer`. The pipe closes when the launcher ends, even by `kill -9`.

/** What a launch's gateway is to do. It travels by pipe, because a URL may hold a secret. */
export interface Order {
  origin: Origin & { launch: string };
  /** With the standing gateway, the process only looks after the launch's files. */
  work: { mode: Mode; upstreams: Env } | { existing: string } | { relay: RelayTarget };
  keyCheck?: KeyCheck;
  background?: boolean;
  afterwards?: Record<string, unknown>;
}

/** The gateway's address, or why it has none. */
export type Answer = { url: string } | { error: string };

/** The launcher's end of a gateway. Disposing of it says that the launcher needs it no more. */
export interface GatewayProcess extends AsyncDisposable {
  url: string;
  /** Keeps the gateway running for this process too. */
  serve(pid: number): Promise<void>;
}

/** Covers a hand-over to a background process, or a restart of the MCP server, on a busy machine. */
const GRACE_MS = 10_000;
/** An MCP server that lasts this long after its agent's command belongs to another process. */
const HANDED_OVER_MS = 2_000;
/** Small against the grace, and too rare to cost anything. */
const POLL_MS = 500;

/** The JSON values on a stream, one to a line. */
export async function* messages(stream: ReadableStream<Uint8Array>): AsyncGenerator<unknown> {
  for await (const line of createInterface({ input: Readable.from(stream) })) {
    yield JSON.parse(line);
  }
}

/** Starts a gateway outside the terminal's session, so that Ctrl-C and hang-ups miss it. */
export async function startGateway(order: Order, env: Env): Promise<GatewayProcess> {
  const { command, args } = selfInvocation("launch-gateway");
  const child = new Deno.Command(command, {
    args,
    env,
    detached: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const input = child.stdin.getWriter();
  // A gateway that has died shows in its answer, or in the exit line.
  const send = (message: unknown) =>
    input.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)).catch(() => {});

  await send(order);
  const answer = (await messages(child.stdout).next()).value as Answer | undefined;
  if (!answer) throw new CavemanError("The gateway did not start. Run caveman start to see why.");
  if ("error" in answer) throw new CavemanError(answer.error);
  child.unref();
  return {
    url: answer.url,
    serve: send,
    [Symbol.asyncDispose]: () => input.close().catch(() => {}),
  };
}

/**
 * Resolves when the launcher, the agent and every holder of the lease are gone. `handedOver` says
 * that the agent's work went on in another process.
 */
export async function untilUnneeded(
  fromLauncher: AsyncIterable<unknown>,
  lease: string,
): Promise<{ handedOver: boolean }> {
  if (!await untilAgentEnds(fromLauncher, lease)) return { handedOver: false };

  // Counting polls keeps a suspended laptop from using up the grace.
  let [waited, lastLeased] = [0, 0];
  for (; waited - lastLeased < GRACE_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    if (isLeased(lease)) lastLeased = waited;
  }
  return { handedOver: lastLeased >= HANDED_OVER_MS };
}

/** Resolves to whether an agent was started. The lease keeps `prune` from its files meanwhile. */
async function untilAgentEnds(
  fromLauncher: AsyncIterable<unknown>,
  lease: string,
): Promise<boolean> {
  using _held = holdLease(lease);
  const [agent] = await Array.fromAsync(fromLauncher) as number[];
  while (agent !== undefined && isRunning(agent)) await sleep(POLL_MS);
  return agent !== undefined;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
