import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { piTool, routeFetch, tool } from "./shared.js";

// OpenClaw calls models with its own copy of undici, once it has checked the provider's address.
const undici = createRequire(realpathSync(process.argv[1]))("undici/index.js");
// It times requests itself, by their signal.
routeFetch(undici, { dispatcher: new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 }) });

export default {
  id: "caveman",
  register(api) {
    // In any other mode the tool is hidden behind a search.
    if (tool) api.registerTool({ ...piTool(), catalogMode: "direct-only" });
  },
};
