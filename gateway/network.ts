/** What the runtime needs besides the user's variables. It reads them at its first fetch. */
export function networkVariables(env: Readonly<Record<string, string>>): Record<string, string> {
  const exempt = [env.NO_PROXY, env.no_proxy].flatMap((list) => list?.split(",") ?? []);
  // It would send even loopback through a proxy.
  const loopback = ["localhost", "127.0.0.0/8", "127.0.0.1", "::1"];
  return {
    NO_PROXY: [...new Set([...exempt.filter(Boolean), ...loopback])].join(","),
    // A company's inspection CA is among the system's roots, which it would ignore.
    DENO_TLS_CA_STORE: env.DENO_TLS_CA_STORE ?? "system,mozilla",
  };
}
