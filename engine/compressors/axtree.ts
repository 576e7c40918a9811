import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";

const FIRST_LINE = /^page (?:".*" )?url=[a-z]+:\S+$/s;
/** A title and an address are shorter than this. */
const MAX_FIRST_LINE_CHARS = 10_000;

/** A page's accessibility tree, as the browser bridge writes it. */
export const axtree: Compressor = {
  name: "axtree",
  safety: "S4",
  detects: ({ lines: [first = ""] }) =>
    first.length < MAX_FIRST_LINE_CHARS && FIRST_LINE.test(first),
  ...onFirstUse(() => import("./axtree/compress.ts")),
};
