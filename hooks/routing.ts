type Env = Readonly<Record<string, string | undefined>>;

/** The variables that hold an agent's base URL, such as `ANTHROPIC_BEDROCK_BASE_URL`. */
const BASE_URL = /^ANTHROPIC_(\w+_)?BASE_URL$/;
/** A launch's own gateway, or the standing one on its default port. */
const LOCAL_GATEWAY =
  /^http:\/\/(127\.0\.0\.1|localhost)(:8787(\/|$)|:\d+\/s\/[\da-f]{8}(-[\da-f]+){4})/i;

/** Whether a gateway already decides what happens to this agent's results. */
export function isRouted(env: Env): boolean {
  if (env.CAVEMAN_OUTER_URL) return true;
  const chosen = URL.parse(env.CAVE_GATEWAY_URL ?? "")?.origin;
  return Object.entries(env).some(([name, url = ""]) =>
    BASE_URL.test(name) &&
    (LOCAL_GATEWAY.test(url) || (chosen && URL.parse(url)?.origin === chosen))
  );
}
