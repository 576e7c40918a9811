import { randomInt } from "node:crypto";

/** Below the ports that systems hand out for port 0, which start at 16,000 or higher. */
const [LOWEST, HIGHEST] = [10_100, 15_999];

/**
 * A free port for a test that needs it to stay free, before or after its own server has it.
 * A port that came from listening on port 0 may go to another test's server the moment it closes.
 */
export function quietPort(): number {
  const port = randomInt(LOWEST, HIGHEST);
  try {
    Deno.listen({ hostname: "127.0.0.1", port }).close();
    return port;
  } catch (error) {
    if (error instanceof Deno.errors.AddrInUse) return quietPort();
    throw error;
  }
}
