import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { json } from "./json.ts";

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
  ...onFirstUse(() => import("./schemas/compress.ts")),
};
