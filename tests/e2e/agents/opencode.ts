import type { Row } from "../support/row.ts";

export default {
  args: ["run", "--title", "t", "hi"],
  user: ({ upstream, key }) => ({
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      npm_config_offline: "true",
    },
    files: {
      "user/.config/opencode/opencode.json": {
        // OpenCode adds this key itself if it is missing.
        $schema: "https://opencode.ai/config.json",
        model: "mine/m1",
        provider: {
          mine: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${upstream}/v1`, apiKey: key },
            models: { m1: {} },
          },
        },
      },
    },
  }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run" } }),
  retrieve: (input) => ({ name: "caveman_retrieve", input }),
} satisfies Row;
