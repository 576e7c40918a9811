import { join } from "node:path";
import type { Request } from "./builder.ts";
import { claudePaths, readFile } from "./claude_settings.ts";

/**
 * Why this login must not be routed. It reads two files, as `claude auth status` takes 0.2 s.
 * Where the credentials are in a keychain, the account's profile still names the plan.
 */
export function organisationObstacle(
  request: Pick<Request, "env" | "userHome" | "routesOrganisations">,
): string | undefined {
  if (request.routesOrganisations) return undefined;
  const { folder, global } = claudePaths(request);
  const plan = readFile(join(folder, ".credentials.json"))?.claudeAiOauth?.subscriptionType ??
    readFile(global)?.oauthAccount?.organizationType;
  if (!/^(claude_)?(team|enterprise)$/.test(plan ?? "")) return undefined;
  return "a gateway would switch off the policy of your Team or Enterprise organisation. " +
    "If it allows that, run: caveman config set claude.route_organisations true";
}
