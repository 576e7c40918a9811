import { axtree } from "./axtree.ts";
import { build } from "./build.ts";
import { commits } from "./commits.ts";
import type { Compressor, Input } from "./compressor.ts";
import { diagnostics } from "./diagnostics.ts";
import { diff } from "./diff.ts";
import { html } from "./html.ts";
import { json } from "./json.ts";
import { listing } from "./listing.ts";
import { lock } from "./lock.ts";
import { log } from "./log.ts";
import { isLogged, LOGGED } from "./logged.ts";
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

/** The compressors that are worth trying on an input. A caller's own are all tried. */
export function shapesFor(input: Input, among = COMPRESSORS): readonly Compressor[] {
  return among === COMPRESSORS && isLogged(input.lines) ? LOGGED : among;
}

/** The first built-in compressor whose shape the input has. */
export function detect(input: Input): Compressor | undefined {
  return shapesFor(input).find((each) => each.detects(input));
}
