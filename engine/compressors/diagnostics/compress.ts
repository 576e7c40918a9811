import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { withGaps, writeView } from "../gaps.ts";
import { foldRepeats } from "../terminal.ts";
import { readFindings } from "./findings.ts";
import { readInline } from "./heads.ts";
import { layOut } from "./layout.ts";
import { foldFindings, stretchesOf } from "./view.ts";

export function compress({ lines }: Input, options: CompressorOptions): Part[] | undefined {
  return foldFindings(lines, readFindings(lines), [], options);
}

export function tighten({ lines }: Input): string[] | undefined {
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
}
