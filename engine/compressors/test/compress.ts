import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { without } from "../omissions.ts";
import { indexesOf } from "../records/entry.ts";
import { foldFrames } from "../stack/fold.ts";
import { foldRepeats } from "../terminal.ts";
import { kindOf } from "./lines.ts";
import { foldOutline, foldPasses } from "./passes.ts";
import { foldExcerpts, foldListings, foldLogs, foldParagraphs } from "./reports.ts";
import { tightRun } from "./tight_run.ts";

export async function compress(
  { lines }: Input,
  options: CompressorOptions,
): Promise<Part[] | undefined> {
  const kinds = lines.map(kindOf);
  const omissions = [
    foldPasses(lines, kinds, options),
    foldParagraphs(lines, kinds, options),
    foldListings(lines, options),
    foldFrames(lines, options),
    await foldLogs(lines, kinds, options),
    indexesOf(kinds, (kind) => kind === "build").map((to) => ({
      from: to,
      to,
      what: "build lines",
    })),
    options.forAgent ? [] : [...foldExcerpts(lines), ...foldOutline(lines)],
  ].flat();
  return omissions.length ? foldRepeats(without(lines, omissions, options)) : undefined;
}

export function tighten({ lines, overwritten }: Input): string[] | undefined {
  return overwritten ? undefined : tightRun(lines);
}
