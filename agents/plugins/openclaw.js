import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { hook, piTool, routeFetch, tool } from "./shared.js";

// OpenClaw calls models with its own copy of undici, once it has checked the provider's address.
const undici = createRequire(realpathSync(process.argv[1]))("undici/index.js");
// OpenClaw times requests itself, by their signal.
routeFetch(undici, { dispatcher: new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 }) });

export default {
  id: "caveman",
  register(api) {
    if (!tool) return;
    // In any other mode the tool is hidden behind a search.
    api.registerTool({ ...piTool(), catalogMode: "direct-only" });
    api.on("before_prompt_build", async ({ prompt }, { sessionId, workspaceDir }) => {
      // OpenClaw's history keeps nothing that a hook adds, so the style goes in the system prompt.
      const input = { session_id: sessionId, cwd: workspaceDir, source: "compact", prompt };
      const added = await hook("prompt", input);
      const style = await hook("session-start", input);
      return { prependContext: added.replace(style, "").trim(), appendSystemContext: style };
    });
  },
};
