import { mayRun } from "../safety.ts";
import { axtree } from "./axtree.ts";
import { build } from "./build.ts";
import { commits } from "./commits.ts";
import type { Compressor, Input } from "./compressor.ts";
import { diagnostics } from "./diagnostics.ts";
import { diff } from "./diff.ts";
import { html } from "./html.ts";
import { json } from "./json.ts";
import { END_LINES, endsOf, windowsOf } from "./lines.ts";
import { listing } from "./listing.ts";
import { lock } from "./lock.ts";
import { log } from "./log.ts";
import { mixedOf } from "./mixed.ts";
import { ndjson } from "./ndjson.ts";
import { prose } from "./prose.ts";
import { schemas } from "./schemas.ts";
import { search } from "./search.ts";
import { source } from "./source.ts";
import { stack } from "./stack.ts";
import { status } from "./status.ts";
import { table } from "./table.ts";
import { terminal } from "./terminal.ts";
import { test } from "./test.ts";
import { toon } from "./toon.ts";
import { tree } from "./tree.ts";
import { uniform } from "./uniform.ts";
import { xml } from "./xml.ts";
import { yaml } from "./yaml.ts";

/** Every compressor, in the order of detection: the stricter a shape, the earlier it stands. */
export const COMPRESSORS: readonly Compressor[] = [
  axtree,
  mixedOf(() => COMPRESSORS),
  ndjson,
  lock,
  schemas,
  json,
  html,
  xml,
  diff,
  commits,
  status,
  yaml,
  source,
  prose,
  listing,
  tree,
  search,
  table,
  test,
  build,
  diagnostics,
  stack,
  log,
  terminal,
  uniform,
  toon,
];

const DATED = /^\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d/;

/** The first compressor whose shape the input has. */
export function detect(input: Input, among = COMPRESSORS): Compressor | undefined {
  // Logs are the commonest long output and come last, and a detector's first use takes 0.5 ms.
  const isDated = among === COMPRESSORS &&
    [windowsOf(input.lines), endsOf(input.lines, END_LINES)].every((sample) =>
      sample.every((line) => DATED.test(line))
    );
  return among.find((each) =>
    (!isDated || each.mayBeDated) && mayRun(each.safety) && each.detects(input)
  );
}
