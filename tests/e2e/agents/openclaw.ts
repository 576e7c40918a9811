import type { Row } from "../support/row.ts";

export default {
  args: ["agent", "exec", "hi"],
  user: ({ upstream, key, desk }) => ({
    files: {
      "user/.openclaw/openclaw.json": {
        agents: { defaults: { model: { primary: "mine/m1" }, workspace: desk.project } },
        models: {
          providers: {
            mine: {
              baseUrl: `${upstream}/v1`,
              api: "openai-completions",
              apiKey: key,
              models: [{ id: "m1", name: "m1" }],
            },
          },
        },
      },
    },
  }),
  shell: (command) => ({ name: "exec", input: { command } }),
  retrieve: (input) => ({ name: "caveman_retrieve", input }),
} satisfies Row;
