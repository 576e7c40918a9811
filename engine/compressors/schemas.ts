import type { Compressor } from "./compressor.ts";
import { note } from "./gaps.ts";
import { json } from "./json.ts";
import { parseJson } from "./json/parse.ts";
import { ToolsView } from "./schemas/view.ts";
import { queryWords } from "./signals.ts";

/** The first tool's description may run to pages before its schema starts. */
const SAMPLE_CHARS = 16_000;
const SCHEMA =
  /"(?:inputSchema|input_schema|parameters)": ?\{\s*"(?:type|properties|\$\w+|title|description|additionalProperties|required)"/;
/** Two values, one to a line, are NDJSON. */
const SECOND_VALUE = /^\{.*\}\n\{/;

/** Tool definitions: shorter descriptions, and schemas that accept exactly the same inputs. */
export const schemas: Compressor = {
  name: "schemas",
  safety: "S4",
  detects(input) {
    const sample = input.text.slice(0, SAMPLE_CHARS);
    return json.detects(input) && SCHEMA.test(sample) && !SECOND_VALUE.test(sample);
  },
  compress(input, options) {
    const root = parseJson(input.text);
    if (!root) return undefined;
    const view = new ToolsView(input.text, queryWords(options.query));
    const lines = view.of(root).trimStart().split("\n");
    if (view.tools === 0) return json.compress(input, options);
    // An agent that lists tools is there to read about them.
    if (options.forAgent) return undefined;
    return view.leftOut.size
      ? [...lines, note(`left out: ${[...view.leftOut].join(", ")}`)]
      : lines;
  },
  tighten: json.tighten,
};
