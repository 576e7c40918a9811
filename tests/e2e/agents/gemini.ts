import type { Row } from "../support/row.ts";

/** Without these, Gemini CLI calls hosts that it cannot reach. */
export const OFFLINE = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export default {
  args: ["-m", "gemini-3.8-flash", "-p", "hi"],
  user: ({ upstream, key, desk }) => ({
    files: {
      "user/.gemini/.env": `GEMINI_API_KEY=${key}\nGOOGLE_GEMINI_BASE_URL=${upstream}\n`,
      "user/.gemini/settings.json": {
        ...OFFLINE,
        security: { auth: { selectedType: "gemini-api-key" } },
      },
      "user/.gemini/trustedFolders.json": { [desk.project]: "TRUST_FOLDER" },
      "user/.gemini/policies/mine.toml":
        '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 10\n',
    },
  }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  retrieve: (input) => ({ name: "mcp_caveman_caveman_retrieve", input }),
} satisfies Row;
