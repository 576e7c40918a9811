import type { CompressorOptions, Input, Part } from "../compressor.ts";
import { counted, withGaps } from "../gaps.ts";
import * as json from "../json/compress.ts";
import { indexesOf } from "../records/entry.ts";
import { mentions, queryWords } from "../signals.ts";
import { standingsOf } from "./oddities.ts";
import { type Package, readPackages } from "./packages.ts";

export function compress(input: Input, options: CompressorOptions): Part[] | undefined {
  const { lines } = input;
  const packages = readPackages(lines);
  if (packages.length === 0) return json.compress(input, options);
  const standings = standingsOf(lines, packages);
  const words = queryWords(options.query);
  const kept = indexesOf(
    packages,
    ({ name }, at) => standings[at].isOwn || mentions(name, words),
  );
  const labels = new Map<Package, string>();
  const listed = new Set<string>();
  packages.forEach((each, at) => {
    const { odd, isOwn } = standings[at];
    const id = `${each.name}@${each.version}`;
    const label = odd.length ? `${id} (${odd.join(", ")})` : id;
    if (!listed.has(label) && !isOwn) labels.set(each, label);
    if (!isOwn) listed.add(id).add(label);
  });
  return withGaps(lines, packages, new Set(kept), {
    describe(run) {
      const fresh = run.flatMap((each) => labels.get(each) ?? []);
      if (fresh.length === 0) return `more on ${counted(run.length, "package")} named above`;
      return `${counted(fresh.length, "package")}: ${fresh.join(" ")}`;
    },
  });
}
