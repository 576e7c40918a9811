import type { Row } from "../support/row.ts";
import { bash } from "../support/scripted_provider.ts";

export default {
  args: ["-p", "hi", "--allowedTools=Bash"],
  user: ({ upstream, key }) => ({
    env: { ANTHROPIC_API_KEY: key },
    files: { "user/.claude/settings.json": { env: { ANTHROPIC_BASE_URL: upstream } } },
  }),
  shell: bash,
  retrieve: (input) => ({ name: "mcp__caveman__caveman_retrieve", input }),
} satisfies Row;
