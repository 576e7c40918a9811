import { NO_MATCH } from "../../engine/compressors/axtree/compress.ts";
import type { Engine } from "../../engine/engine.ts";

/** More changed lines than this are easier to read in their places. */
const MAX_CHANGES = 20;

/** What a reader wants of a page. */
export interface Asking {
  query?: string;
  /** The address at which the reader takes the browser to be. An answer does not repeat it. */
  address?: string;
}

/** The view of a page's tree. The tree is kept as a BrowserSnapshot. */
export async function viewOf(
  engine: Engine,
  tree: string,
  { query, address }: Asking = {},
): Promise<string> {
  const view = await engine.compress(tree, { type: "axtree", query });
  // A tree that is shown whole loses nothing if the store has no room for it.
  if (view.reason) await engine.objects.keep("BrowserSnapshot", "axtree", tree).catch(() => {});
  const isKnown = query?.trim() && !view.reason && address === addressOf(tree) &&
    !view.text.includes(NO_MATCH);
  return isKnown ? view.text.slice(view.text.indexOf("\n") + 1) : view.text;
}

/** The address in a tree's first line. */
export function addressOf(tree: string): string | undefined {
  return /^page .*\burl=(\S+)(?:\n|$)/.exec(tree)?.[1];
}

/** The lines that an action changed, if they are few and the rest of the page stayed in place. */
export function changesBetween(before: string, after: string): string | undefined {
  const [old, fresh] = [before, after].map((tree) => tree.split("\n").map((line) => line.trim()));
  if (old[0] !== fresh[0]) return undefined;
  const [gone, added] = [apart(old, fresh), apart(fresh, old)];
  if (gone.rest !== added.rest || gone.own.length + added.own.length > MAX_CHANGES) {
    return undefined;
  }
  const refOf = (line: string) => / (e\d+)\b/.exec(line.replace(/"(?:[^"\\]|\\.)*"/g, ""))?.[1];
  const updated = new Set(added.own.map(refOf).filter(Boolean));
  const changes = [
    ...gone.own.filter((line) => !updated.has(refOf(line)) && !line.startsWith("note "))
      .map((line) => `- ${line}`),
    ...added.own.map((line) => `+ ${line}`),
    // A note tells of this action, even if the one before had the same.
    ...fresh.filter((line) => line.startsWith("note ") && old.includes(line))
      .map((line) => `+ ${line}`),
  ];
  return changes.length > 0 ? `The page changed only in:\n${changes.join("\n")}` : "No change.";
}

/** The lines that `others` lacks, and the text of the rest. */
function apart(lines: string[], others: string[]): { own: string[]; rest: string } {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  const { own = [], rest = [] } = Object.groupBy(lines, (line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count > 0 ? "rest" : "own";
  });
  return { own, rest: rest.join("\n") };
}
