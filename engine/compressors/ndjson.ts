import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";

const SAMPLE_LINES = 50;
/** Banners and crashes put some plain lines among the records. */
const MIN_OBJECT_SHARE = 0.7;

/** Newline-delimited JSON: each object is a record, and any other line stays as it is. */
export const ndjson: Compressor = {
  name: "ndjson",
  safety: "S4",
  detects({ lines }) {
    const sample = lines.slice(0, SAMPLE_LINES).filter((line) => line !== "");
    const objects = sample.filter(looksLikeObject).length;
    return objects > 1 && objects >= sample.length * MIN_OBJECT_SHARE;
  },
  ...onFirstUse(() => import("./ndjson/compress.ts")),
};

/** Whether a line may be one whole object. */
export function looksLikeObject(line: string): boolean {
  return line.startsWith("{") && line.trimEnd().endsWith("}");
}
