import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { windowsOf } from "./lines.ts";
import { isTestRun } from "./test/lines.ts";

/**
 * A run of any test runner. Only what is known to be routine is left out, so that a line in an
 * unfamiliar form, and with it any failure, skip, warning or total, stays.
 */
export const test: Compressor = {
  name: "test",
  safety: "S4",
  detects: ({ lines }) => isTestRun(windowsOf(lines)),
  ...onFirstUse(() => import("./test/compress.ts")),
};
