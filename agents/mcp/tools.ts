import { Buffer } from "node:buffer";
import { type CallToolResult, fromJsonSchema, type McpServer } from "@modelcontextprotocol/server";
import { parseLineRange } from "../../engine/ccr/retrieve.ts";
import type { Engine } from "../../engine/engine.ts";
import { CavemanError } from "../../engine/errors.ts";
import { jsonToToon, toonToJson } from "../../engine/toon.ts";
import { RETRIEVE_DEFINITION } from "../retrieve_definition.ts";
import { MAX_PAYLOAD_BYTES, tooLarge } from "./limit.ts";

/** Adds one tool to a server. What its handler throws reaches the model as a tool error. */
export type Tool = (server: McpServer) => void;

interface RetrieveArguments {
  handle: string;
  query?: string;
  lines?: string;
  page?: number;
}

/** `caveman_retrieve`. */
export function retrieveTool(engine: Engine): Tool {
  const { name, description, parameters } = RETRIEVE_DEFINITION;
  const definition = {
    description,
    inputSchema: fromJsonSchema<RetrieveArguments>(parameters),
    annotations: { readOnlyHint: true },
    _meta: { "anthropic/alwaysLoad": true },
  };
  return (server) =>
    server.registerTool(name, definition, async ({ handle, query, lines, page }) => {
      // Models fill the options that they do not need with "" and 0.
      const options = {
        query: query || undefined,
        lines: lines ? parseLineRange(lines) : undefined,
        page: page || undefined,
      };
      return textResult(await engine.retrieveForModel(handle, options));
    });
}

/** `caveman_compress`. The view is the result's text; its handle and type are in `_meta`. */
export function compressTool(engine: Engine): Tool {
  const definition = {
    description: "Shorten a long text, such as a log or JSON. Errors and rare lines stay, and " +
      "caveman_retrieve returns the rest. Text that cannot be shortened comes back unchanged.",
    inputSchema: fromJsonSchema<{ text: string; query?: string; type?: string }>({
      type: "object",
      properties: {
        text: { type: "string" },
        query: { type: "string", description: "Words whose matches must stay" },
        type: { type: "string", description: "A compressor, such as log or json; else detected" },
      },
      required: ["text"],
    }),
    annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  };
  return (server) =>
    server.registerTool("caveman_compress", definition, async ({ text, query, type }) => {
      const { text: view, ...facts } = await engine.compress(text, {
        query: query || undefined,
        type: type || undefined,
      });
      return withinLimit({ ...textResult(view), _meta: { "caveman/view": facts } });
    });
}

/** `caveman_toon_encode` and `caveman_toon_decode`. */
export const toonTools: readonly Tool[] = [
  converter(
    "caveman_toon_encode",
    "Convert JSON to TOON, which is shorter for uniform records.",
    jsonToToon,
  ),
  converter("caveman_toon_decode", "Convert TOON to JSON.", toonToJson),
];

function converter(name: string, description: string, convert: (text: string) => string): Tool {
  const definition = {
    description,
    inputSchema: fromJsonSchema<{ text: string }>({
      type: "object",
      properties: { text: { type: "string" } },
      required: ["text"],
    }),
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
  return (server) =>
    server.registerTool(name, definition, ({ text }) => withinLimit(textResult(convert(text))));
}

/** `caveman_stats`: what `report` gives, as JSON. */
export function statsTool(report: () => Promise<object>): Tool {
  const definition = {
    description: "What Caveman's store holds, and its gateway's totals. " +
      "savedTokens is inferred; usage is provider-reported.",
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
  return (server) =>
    server.registerTool(
      "caveman_stats",
      definition,
      async () => withinLimit(textResult(JSON.stringify(await report()))),
    );
}

/** A tool's answer that is one text. */
export function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

/** The result, unless it is too large to send. */
export function withinLimit(result: CallToolResult): CallToolResult {
  if (Buffer.byteLength(JSON.stringify(result)) <= MAX_PAYLOAD_BYTES) return result;
  throw new CavemanError(tooLarge("result"));
}
