import type { Compressor } from "./compressor.ts";
import { readFindings } from "./diagnostics/findings.ts";
import { readInline } from "./diagnostics/heads.ts";
import { layOut } from "./diagnostics/layout.ts";
import { foldFindings, stretchesOf } from "./diagnostics/view.ts";
import { withGaps, writeView } from "./gaps.ts";
import { inked, windowsOf } from "./lines.ts";
import { foldRepeats } from "./terminal.ts";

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
  compress: ({ lines }, options) => foldFindings(lines, readFindings(lines), [], options),
  tighten({ lines }) {
    // Only findings of one line are regrouped, and rows stay under the heading that they have.
    const plain = readFindings(lines)
      .filter(({ from, to }) => from === to && readInline(lines[from]));
    const stretches = stretchesOf(lines, plain).filter(({ findings }) => findings.length > 1);
    const parts = withGaps(lines, stretches, new Set(stretches.keys()), {
      describe: () => "",
      show: ({ findings }) =>
        layOut(findings.map(({ file, place, message }) => ({ file, place, text: message }))),
    });
    return foldRepeats(writeView(parts, 1).split("\n"));
  },
};
