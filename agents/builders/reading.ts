import { readFileSync } from "node:fs";
import { join } from "node:path";
import { optionsOf } from "../profile.ts";

/** A file's text without a byte order mark, or "". The agent reports one that it cannot read. */
export function readText(...path: string[]): string {
  try {
    return new TextDecoder().decode(readFileSync(join(...path)));
  } catch {
    return "";
  }
}

/** Each value given as `FLAG VALUE`, `FLAG=VALUE` or `-fVALUE`, and the index that follows it. */
export function flagValues(args: string[], ...flags: string[]): { value: string; end: number }[] {
  return optionsOf(args).flatMap((arg, at, options) => {
    if (flags.includes(arg)) {
      return at + 1 < options.length ? [{ value: options[at + 1], end: at + 2 }] : [];
    }
    const flag = flags.find((each) => arg.startsWith(each.length === 2 ? each : `${each}=`));
    return flag ? [{ value: arg.slice(flag.length).replace(/^=/, ""), end: at + 1 }] : [];
  });
}
