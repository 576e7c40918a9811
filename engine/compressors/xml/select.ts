import type { CompressorOptions } from "../compressor.ts";
import { isProse } from "../records/columns.ts";
import { selectData } from "../records/data.ts";
import { tally } from "../records/entry.ts";
import { MIN_VALUES } from "../records/oddities.ts";
import { coveredLine, leastCovered } from "./coverage.ts";
import { readEntry, type XmlEntry } from "./entries.ts";
import type { XmlNode } from "./parse.ts";

/** This many failures or skips are all shown. Of more, the selector picks and gaps count. */
const MAX_FLAGGED = 60;

/**
 * The elements to leave out. Those with one path are one run, whatever their parents, so that a
 * slow test is compared with all tests. An element stays if anything inside it was chosen.
 */
export function hiddenIn(
  text: string,
  root: XmlNode,
  options: CompressorOptions,
): Map<XmlNode, XmlEntry> {
  const hidden = new Map<XmlNode, XmlEntry>();
  const chosen = new Set<XmlNode>();
  const visit = (parents: XmlNode[]) => {
    const children = parents.flatMap((parent) => parent.hasText ? [] : parent.children);
    const adjacent = adjacentCounts(parents);
    for (const [name, nodes] of Map.groupBy(children, (child) => child.name)) {
      if (name === "") continue;
      visit(nodes);
      // Keys that alternate with their values are no run, nor is one child of each parent.
      if (nodes.length >= MIN_VALUES && (adjacent.get(name) ?? 0) >= nodes.length / 2) {
        const entries = nodes.map((node) => readEntry(text, node, Boolean(options.query)));
        for (const index of choose(entries, options)) chosen.add(nodes[index]);
        for (const entry of entries) hidden.set(entry.node, entry);
      }
      for (const node of nodes) {
        if (node.children.some((child) => chosen.has(child))) chosen.add(node);
        if (chosen.has(node)) hidden.delete(node);
      }
    }
  };
  visit([root]);
  return hidden;
}

/** For each name, how many children come straight after a sibling of that name. */
function adjacentCounts(parents: XmlNode[]): Map<string, number> {
  return new Map(
    tally(
      parents.flatMap(({ children }) =>
        children.map(({ name }) => name).filter(Boolean).filter((name, at, all) =>
          name === all[at - 1]
        )
      ),
    ),
  );
}

function choose(entries: XmlEntry[], options: CompressorOptions): Iterable<number> {
  if (coveredLine(entries[0]) && !options.query) return [];
  const { name } = entries[0].node;
  const values = entries.map(({ fields }) => fields.get(name) ?? "");
  if (isProse({ name: "", rows: [], values })) return entries.keys();
  const flagged = [...entries.keys()].filter((index) => entries[index].flagged);
  const worst = leastCovered(entries);
  const others = worst.length > 0 && !options.query ? worst : selectData(entries, options);
  return [...others, ...worst, ...options.forAgent ? flagged : flagged.slice(0, MAX_FLAGGED)];
}
