import type { Filing, ObjectType } from "../ccr/object.ts";
import { type Call, isFileRead, pathOf } from "./call.ts";

/** The type of what each compressor shortens. Anything else is a `CommandResult`. */
const TYPE_OF_SHAPE: Readonly<Record<string, ObjectType>> = {
  search: "SearchResult",
  listing: "RepositoryMap",
  test: "TestResult",
  diagnostics: "BuildResult",
  build: "BuildResult",
  diff: "DiffSnapshot",
  axtree: "BrowserSnapshot",
  html: "DocumentationExcerpt",
  schemas: "DocumentationExcerpt",
};

/** Where a result is filed: a read under its path, anything else by its shape and its tool. */
export function filingOf(scope: string, shape = "", call?: Call): Filing {
  if (call && isFileRead(call)) return { type: "FileObservation", scope, subject: pathOf(call)! };
  return { type: TYPE_OF_SHAPE[shape] ?? "CommandResult", scope, subject: call?.name ?? shape };
}
