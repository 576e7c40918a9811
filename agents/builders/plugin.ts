import type { Env } from "../launch/environment.ts";

/** Why no plugin may hand this environment's requests to a gateway. */
export function networkObstacle(env: Env): string | undefined {
  if (env.NODE_TLS_REJECT_UNAUTHORIZED === "0") {
    return "NODE_TLS_REJECT_UNAUTHORIZED is 0, and Caveman always checks certificates";
  }
}

/** A path whose leading `~` is spelled out. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}
