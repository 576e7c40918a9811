import { RETRIEVE_TOOL } from "../engine/ccr/marker.ts";

/**
 * `caveman_retrieve`, for the MCP server and the plugins. It is part of every request's cached
 * prefix, so any change costs each open conversation its cache. The schema is literal, so that no
 * library upgrade respells it.
 */
export const RETRIEVE_DEFINITION = {
  name: RETRIEVE_TOOL,
  description: "Get exact text omitted from a tool result that has a [caveman: …] note. " +
    "Use it instead of rerunning the command. Prefer query or lines to reading everything.",
  parameters: {
    type: "object",
    properties: {
      handle: { type: "string", description: "ccr_… from the note" },
      query: { type: "string", description: "Words to find" },
      lines: { type: "string", description: "Range, like 40-80" },
      page: { type: "integer" },
    },
    required: ["handle"],
  },
} as const;
