import type { Compressor } from "./compressor.ts";
import { readFindings } from "./diagnostics/findings.ts";
import { onFirstUse } from "./first_use.ts";
import { inked, windowsOf } from "./lines.ts";

/** Findings take up this share of the lines. Banners, totals and a build's steps are the rest. */
const MIN_SHARE = 0.4;

/** What compilers and linters report: findings that each have a file, a place and a message. */
export const diagnostics: Compressor = {
  name: "diagnostics",
  safety: "S4",
  detects({ lines }) {
    const sample = windowsOf(lines);
    const findings = readFindings(sample);
    return findings.length > 1 && inked(sample, findings) >= inked(sample) * MIN_SHARE;
  },
  ...onFirstUse(() => import("./diagnostics/compress.ts")),
};
