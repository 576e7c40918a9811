import { join } from "node:path";
import type { Env } from "../launch/environment.ts";
import { readText } from "./reading.ts";
import { isOn } from "./variables.ts";

/** The provider that Claude Code talks to. */
export interface ClaudeProvider {
  /** The upstream's name at the gateway. */
  name: "anthropic" | "bedrock" | "vertex";
  /** The variable that holds its base URL. */
  variable: string;
  /** Absent where the gateway's default is right. */
  upstream?: string;
  isSigned?: boolean;
}

/** Providers with an address and a signature that the gateway does not know. */
const OTHER_PROVIDERS = ["FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY"]
  .map((name) => `CLAUDE_CODE_USE_${name}`);
/** Ways to connect that the gateway cannot take over. */
const OTHER_TRANSPORTS = ["CLAUDE_CODE_CLIENT_CERT", "ANTHROPIC_UNIX_SOCKET"];
/** With one of these, Bedrock is not at its one usual host. */
const OTHER_AWS_HOSTS = [
  "AWS_ENDPOINT_URL",
  "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
  "AWS_USE_FIPS_ENDPOINT",
  "ANTHROPIC_SMALL_FAST_MODEL_AWS_REGION",
];

/** Finds the provider in Claude Code's environment, or why it cannot be routed. */
export function providerOf(
  env: Env,
  { userHome, exportsAws }: { userHome: string; exportsAws: boolean },
): ClaudeProvider | { unrouted: string } {
  const other = OTHER_PROVIDERS.find((name) => isOn(env[name])) ??
    OTHER_TRANSPORTS.find((name) => env[name]);
  if (other) return { unrouted: `${other} is set, and Caveman cannot route such a set-up` };

  const named = (name: ClaudeProvider["name"], variable: string) => ({
    name,
    variable,
    upstream: env[variable] || undefined,
  });
  if (!isOn(env.CLAUDE_CODE_USE_BEDROCK)) {
    return isOn(env.CLAUDE_CODE_USE_VERTEX)
      ? named("vertex", "ANTHROPIC_VERTEX_BASE_URL")
      : named("anthropic", "ANTHROPIC_BASE_URL");
  }
  if (exportsAws && !env.AWS_BEARER_TOKEN_BEDROCK) {
    return { unrouted: "the gateway cannot sign with credentials from awsCredentialExport" };
  }
  const bedrock = named("bedrock", "ANTHROPIC_BEDROCK_BASE_URL");
  const upstream = bedrock.upstream ?? usualBedrock(env, userHome);
  const isSigned = !env.AWS_BEARER_TOKEN_BEDROCK && !isOn(env.CLAUDE_CODE_SKIP_BEDROCK_AUTH);
  if (upstream) return { ...bedrock, upstream, isSigned };
  return { unrouted: `Bedrock's address is unclear; set AWS_REGION or ${bedrock.variable}` };
}

/** The region's own host, unless the user's set-up may name another, such as a private one. */
function usualBedrock(env: Env, userHome: string): string | undefined {
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || "";
  const config = readText(env.AWS_CONFIG_FILE || join(userHome, ".aws", "config"));
  if (/^[ \t]*(endpoint_url|use_fips_endpoint)\b/m.test(config)) return;
  if (OTHER_AWS_HOSTS.some((name) => env[name] && env[name] !== region)) return;
  if (/^(?!cn-)[a-z]{2}(-gov)?-[a-z]+-\d+$/.test(region)) {
    return `https://bedrock-runtime.${region}.amazonaws.com`;
  }
}
