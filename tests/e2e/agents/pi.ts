import type { Row } from "../support/row.ts";

export default {
  args: ["-p", "hi"],
  user: ({ upstream, key }) => ({
    env: { PI_OFFLINE: "1" },
    files: {
      "user/.pi/agent/settings.json": { defaultProvider: "mine", defaultModel: "m1" },
      "user/.pi/agent/models.json": {
        providers: {
          mine: {
            baseUrl: `${upstream}/v1`,
            api: "openai-completions",
            apiKey: key,
            models: [{ id: "m1" }],
          },
        },
      },
    },
  }),
  shell: (command) => ({ name: "bash", input: { command } }),
  retrieve: (input) => ({ name: "caveman_retrieve", input }),
} satisfies Row;
