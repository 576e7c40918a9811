import type { Row } from "../support/row.ts";

/** Without these, Codex waits for hosts that it cannot reach. */
export const OFFLINE = "analytics.enabled = false\nfeatures = { plugins = false, apps = false }\n";

export default {
  args: ["exec", "--skip-git-repo-check", "--sandbox=danger-full-access", "hi"],
  user: ({ upstream, key }) => ({
    env: { CODEX_API_KEY: key },
    files: { "user/.codex/config.toml": `${OFFLINE}openai_base_url = "${upstream}"\n` },
  }),
  shell: (cmd) => ({
    name: "exec",
    input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))`,
  }),
  retrieve: (input) => ({ namespace: "mcp__caveman", name: "caveman_retrieve", input }),
} satisfies Row;
