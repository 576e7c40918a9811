import { stepIn } from "./build/steps.ts";
import type { Compressor } from "./compressor.ts";
import { readFindings } from "./diagnostics/findings.ts";
import { onFirstUse } from "./first_use.ts";
import { inked, windowsOf } from "./lines.ts";

/** A build has this many steps, and with its findings they make up this share of its lines. */
const MIN_STEPS = { count: 5, share: 0.3 };

/** The output of a build or an install: routine steps are counted, and all else stays. */
export const build: Compressor = {
  name: "build",
  safety: "S4",
  detects({ lines }) {
    const sample = windowsOf(lines);
    const steps = sample.filter(stepIn).length;
    if (steps < MIN_STEPS.count) return false;
    const needed = inked(sample) * MIN_STEPS.share;
    return steps >= needed || steps + inked(sample, readFindings(sample)) >= needed;
  },
  ...onFirstUse(() => import("./build/compress.ts")),
};
