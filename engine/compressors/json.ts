import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";

/** One JSON document, pretty or on one line. Arrays and maps, at any depth, are runs of records. */
export const json: Compressor = {
  name: "json",
  safety: "S4",
  detects: ({ text }) =>
    /^\s*(?:\{\s*"|\[\s*(?:[[{"]|-?[\d.]+\s*,))/.test(text) && /[\]}]$/.test(text.trimEnd()),
  ...onFirstUse(() => import("./json/compress.ts")),
};
