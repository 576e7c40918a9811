import { homedir } from "node:os";
import { organisationObstacle } from "../agents/builders/claude_login.ts";
import { isAt } from "../agents/launch/environment.ts";
import { readRecord } from "../agents/native/record.ts";
import { ensureGateway } from "../agents/native/standing_gateway.ts";
import type { HookAgent, HookEvent } from "../hooks/events.ts";

/**
 * `--start-gateway`. If the standing gateway cannot be used, this resolves to a reply that says so
 * and holds the prompt back, as it would go to whatever has the port.
 */
export async function startGateway(
  event: HookEvent,
  agent: HookAgent,
  home: string,
): Promise<object | undefined> {
  const gateway = readRecord(home, agent)?.route?.gateway;
  if (!gateway || !isInUse(agent, gateway)) return undefined;
  const fault = agent === "claude" && await organisationFault() ||
    await ensureGateway(gateway, home);
  if (!fault) return undefined;
  const reason = `Caveman: ${fault}`;
  return event === "prompt" ? { decision: "block", reason } : { systemMessage: reason };
}

/** The user may have logged in to an organisation since the setup. */
async function organisationFault(): Promise<string | undefined> {
  const cause = organisationObstacle({ env: Deno.env.toObject(), userHome: homedir() });
  if (!cause || (await (await import("./settings.ts")).loadSettings()).routesOrganisations) return;
  return `To stop routing, run caveman setup --agent-native claude, as ${cause}`;
}

/** A launch, or a project's settings, may send this session elsewhere. */
function isInUse(agent: HookAgent, gateway: string): boolean {
  return agent === "claude"
    ? isAt(gateway, Deno.env.get("ANTHROPIC_BASE_URL") ?? "")
    : Deno.env.get("CAVEMAN_WRAPPED") !== agent;
}
