import type { Env } from "../launch/environment.ts";

/** Whether a variable's value switches something on. */
export function isOn(value: unknown): boolean {
  return /^(1|true|yes|on)$/i.test(`${value}`.trim());
}

/** Whether a proxy is set for plain http, which the gateway speaks, or under one of `others`. */
export function isProxied(env: Env, ...others: string[]): boolean {
  return ["HTTP_PROXY", "ALL_PROXY", ...others].some((name) =>
    env[name] || env[name.toLowerCase()]
  );
}

/** Whether a `NO_PROXY` list keeps the gateway's traffic from the proxy. */
export function exemptsGateway(list: string): boolean {
  return /^\*$|127\.0\.0\.[01]/.test(list);
}

/** Why no plugin may hand this environment's requests to a gateway. */
export function networkObstacle(env: Env): string | undefined {
  if (env.NODE_TLS_REJECT_UNAUTHORIZED === "0") {
    return "NODE_TLS_REJECT_UNAUTHORIZED is 0, and Caveman always checks certificates";
  }
}
