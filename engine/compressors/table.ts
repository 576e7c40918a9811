import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { isTabular } from "./table/read.ts";

/** CSV, TSV, Markdown, boxes and aligned columns: each row is a record. */
export const table: Compressor = {
  name: "table",
  safety: "S4",
  detects: ({ lines }) => isTabular(lines),
  ...onFirstUse(() => import("./table/compress.ts")),
};
