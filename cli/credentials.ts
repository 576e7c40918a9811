import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../agents/launch/environment.ts";

const VARIABLES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "OPENAI_API_KEY",
  "CODEX_API_KEY",
  "AZURE_OPENAI_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "AWS_ACCESS_KEY_ID",
  "AWS_PROFILE",
  "AWS_BEARER_TOKEN_BEDROCK",
  "OPENROUTER_API_KEY",
  "DEEPSEEK_API_KEY",
];

/** The names of the provider variables that are set, and of the logins on disk. None is opened. */
export function credentialsPresent(env: Env, userHome: string): string[] {
  const at = (moved: string | undefined, folder: string, file: string) =>
    join(moved || join(userHome, folder), file);
  const logins = {
    "Claude Code login": at(env.CLAUDE_CONFIG_DIR, ".claude", ".credentials.json"),
    "Codex login": at(env.CODEX_HOME, ".codex", "auth.json"),
    "Gemini CLI login": join(env.GEMINI_CLI_HOME || userHome, ".gemini", "oauth_creds.json"),
    "OpenCode login": at(env.XDG_DATA_HOME, ".local/share", "opencode/auth.json"),
    "Pi login": at(env.PI_CODING_AGENT_DIR, ".pi/agent", "auth.json"),
    "AWS credentials file": env.AWS_SHARED_CREDENTIALS_FILE || join(userHome, ".aws/credentials"),
  };
  return [
    ...VARIABLES.filter((name) => env[name]),
    ...Object.entries(logins).filter(([, path]) => existsSync(path)).map(([name]) => name),
  ];
}
