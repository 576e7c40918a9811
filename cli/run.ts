import type { Profile } from "../agents/profile.ts";
import { printLine } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";
import { OPTIONS_HELP, takeMode, wrap } from "./wrap.ts";

export { syntax } from "./wrap.ts";

/** What the providers' SDKs, and LiteLLM, read. */
const VARIABLES = {
  ANTHROPIC_BASE_URL: "{{cave_base_url}}/anthropic",
  ANTHROPIC_API_BASE: "{{cave_base_url}}/anthropic",
  OPENAI_BASE_URL: "{{cave_base_url}}/openai/v1",
  OPENAI_API_BASE: "{{cave_base_url}}/openai/v1",
  GOOGLE_GEMINI_BASE_URL: "{{cave_base_url}}/gemini",
};

const HELP = `Usage: caveman run [--off|--pixel] -- CMD [args]

Run any program behind its own gateway. It is routed by these variables only:
  ${Object.keys(VARIABLES).join("\n  ")}

${OPTIONS_HELP}`;

/** `caveman run`. */
export function run(words: string[]): Promise<number> {
  const { mode, rest } = takeMode(words);
  if (rest[0] === "--help" || rest[0] === "-h") return printLine(HELP).then(() => 0);
  const [executable, ...args] = rest.slice(rest[0] === "--" ? 1 : 0);
  if (!executable || executable.startsWith("-")) {
    const cause = executable ? `Unknown option ${executable}` : "No program was named";
    throw new UsageError(`${cause}. Use caveman run [--off|--pixel] -- CMD.`);
  }
  const profile: Profile = {
    name: "run",
    title: executable,
    executable,
    protocol: "openai-chat",
    injection: { method: "env", env: VARIABLES },
    injection_completeness: "declarative",
    tested_agent_version: null,
    last_verified_at: null,
  };
  return wrap({ profile }, args, mode);
}
