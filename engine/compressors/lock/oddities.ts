import { tally } from "../records/entry.ts";
import { clipped } from "../signals.ts";
import type { Package } from "./packages.ts";

/** What sets a package apart from the others in its file. */
export interface Standing {
  /** It is the project's own, or a list of what the project asks for. */
  isOwn: boolean;
  /** Its odd lines, trimmed. */
  odd: string[];
}

/** A checksum or a commit. */
const DIGEST = /\b(?:sha\d{1,3}[-:=]|h1:)[\w+/]{20}|\b[\da-f]{40}/;
const FIELD = /^\s*"?([\w-]{1,40})"?(?::| =)? (.*)/;
const WARNING =
  /^(?:deprecated|abandoned|yanked|retracted|hasInstallScript|requiresBuild|patched|extraneous|replace)$/;
const SOURCE = /^(?:resolved|resolution|source|url|tarball|git)$/;
/** A scheme and a host, or a protocol such as Yarn's `@patch:`. */
const ORIGIN = /\b[a-z+]{2,20}:\/\/[^/"\s]*|\b(?:npm|patch|file|link|portal|github):|\bsha1-/;
/** Links about a package, which say nothing of where its code comes from. */
const ABOUT = /^\s*"(?:funding|authors|support)":/;
/** Any source but the main one matters. Licences have a long tail, of which only the end does. */
const RARE_SHARE = { source: 0.3, licence: 0.03 };
/** An odd line is shown up to this length, which holds a URL with its commit. */
const MAX_ODD_CHARS = 240;

interface Traits {
  pinned: boolean;
  warnings: string[];
  /** Lines by the source or licence that they give. */
  classes: Map<string, string>;
}

/** The standing of each package: warnings, rare sources and licences, and a missing digest. */
export function standingsOf(lines: readonly string[], packages: Package[]): Standing[] {
  const traits = packages.map(({ from, to }) => traitsOf(lines.slice(from, to + 1)));
  const counts = new Map(tally(traits.flatMap(({ classes }) => [...classes.keys()])));
  const pins = traits.some(({ pinned }) => pinned);
  const isRare = (name: string) =>
    counts.get(name)! <=
      Math.max(1, packages.length * RARE_SHARE[name.includes("license") ? "licence" : "source"]);
  return traits.map(({ pinned, warnings, classes }, at) => ({
    isOwn: !packages[at].inline && (packages[at].name === "" || (pins && !pinned)),
    odd: [...classes].filter(([name]) => isRare(name)).map(([, line]) => line)
      .concat(warnings).map((line) => clipped(line.trim().replace(/,$/, ""), MAX_ODD_CHARS)),
  }));
}

function traitsOf(lines: string[]): Traits {
  const traits: Traits = { pinned: false, warnings: [], classes: new Map() };
  let closing: string | undefined;
  lines.forEach((line, at) => {
    if (closing !== undefined && !line.startsWith(closing)) closing = undefined;
    if (closing !== undefined) return;
    if (ABOUT.test(line)) closing = `${line.slice(0, line.indexOf('"'))} `;
    traits.pinned ||= DIGEST.test(line);
    const [, key = "", value = ""] = FIELD.exec(line) ?? [];
    const whole = /^[[|>]-?$/.test(value) ? `${line} ${lines[at + 1]?.trim() ?? ""}` : line;
    if (WARNING.test(key) && !/^(?:false|\{)/.test(value)) traits.warnings.push(whole);
    else if (key === "license") traits.classes.set(whole.trim().replace(/,$/, ""), whole);
    else if (SOURCE.test(key) || key === "integrity") {
      const origin = ORIGIN.exec(value)?.[0];
      if (origin) traits.classes.set(origin, line);
    }
  });
  return traits;
}
