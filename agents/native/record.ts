import { join } from "node:path";
import { CavemanError } from "../../engine/errors.ts";
import { readText } from "../builders/reading.ts";
import { type Env, markLaunch } from "../launch/environment.ts";

/** The agents that have a native setup. */
export const NATIVE_AGENTS = ["claude", "codex"] as const;

/** One of them. */
export type NativeAgent = typeof NATIVE_AGENTS[number];

/** One thing that setup did, with what undoing it takes. */
export type Entry =
  | {
    kind: "config";
    path: string;
    place: string[];
    value: unknown;
    /** The value is an item of the list at `place`. */
    listed: boolean;
    /** How many of the keys in `place` were there before. */
    depth: number;
    was?: unknown;
    spelling?: string;
  }
  /** A file that is all ours, or text at the end of the user's. */
  | { kind: "file" | "note"; path: string; text: string }
  /** A file that was missing, or held only this white space. */
  | { kind: "blank"; path: string; text?: string }
  | { kind: "folder"; path: string };

/** What setup did for an agent. It holds no copy of the user's files. */
export interface NativeRecord {
  entries: Entry[];
  /** With `--route`: the standing gateway's address, and the user's own upstream. */
  route?: { gateway: string; upstream?: string };
}

/** Where an agent's record is kept. */
export function recordPath(home: string, agent: string): string {
  return join(home, "native", `${agent}.json`);
}

/** An agent's record, if it is set up. */
export function readRecord(home: string, agent: string): NativeRecord | undefined {
  const path = recordPath(home, agent);
  try {
    return JSON.parse(readText(path) || "null") ?? undefined;
  } catch {
    throw new CavemanError(`${path} is damaged. Restore it, or remove it.`);
  }
}

/** The routes that native setups have made. */
export function nativeRoutes(home: string): NonNullable<NativeRecord["route"]>[] {
  return NATIVE_AGENTS.flatMap((agent) => readRecord(home, agent)?.route ?? []);
}

/** `env`, marked so that the standing gateway is seen through, as an outer launch's is. */
export function pastStandingGateway(env: Env, home: string, upstreams: Env): Env {
  return nativeRoutes(home).reduce(
    (marked, { gateway }) => ({ ...marked, ...markLaunch(gateway, upstreams, marked) }),
    env,
  );
}
