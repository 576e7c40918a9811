import { parseDocument } from "yaml";
import { readText } from "./reading.ts";

/** A YAML file's mapping, read as Python reads it. Empty if missing, `undefined` if broken. */
export function readYaml(path: string): Record<string, unknown> | undefined {
  const document = parseDocument(readText(path), { version: "1.1", uniqueKeys: false });
  if (document.errors.length > 0) return undefined;
  try {
    const value = document.toJS() ?? {};
    return value.constructor === Object ? value : undefined;
  } catch {
    // An alias with no anchor shows only here.
    return undefined;
  }
}
