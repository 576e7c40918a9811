import type { CompressorOptions } from "../compressor.ts";
import { isProse } from "../records/columns.ts";
import { selectData } from "../records/data.ts";
import { indexesOf } from "../records/entry.ts";
import { MIN_VALUES } from "../records/oddities.ts";
import { coveredLine, leastCovered } from "./coverage.ts";
import { readEntries, type XmlEntry } from "./entries.ts";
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
  const isChosen = (node: XmlNode) => chosen.has(node);
  const visit = (parents: XmlNode[]) => {
    for (const { nodes, adjacent } of childrenByName(parents).values()) {
      visit(nodes);
      // Keys that alternate with their values are no run, nor is one child of each parent.
      if (nodes.length >= MIN_VALUES && adjacent >= nodes.length / 2) {
        const entries = readEntries(text, nodes, Boolean(options.query));
        for (const index of choose(entries, options)) chosen.add(nodes[index]);
        entries.forEach((entry) => hidden.set(entry.node, entry));
      }
      for (const node of nodes) if (node.children.some(isChosen)) chosen.add(node);
    }
  };
  visit([root]);
  for (const node of chosen) hidden.delete(node);
  return hidden;
}

/** The children of each name, and how many of them come straight after a sibling of that name. */
function childrenByName(parents: XmlNode[]): Map<string, { nodes: XmlNode[]; adjacent: number }> {
  const groups: ReturnType<typeof childrenByName> = new Map();
  for (const { children, hasText } of parents) {
    let previous = "";
    for (const child of children) {
      if (hasText || child.name === "") continue;
      let group = groups.get(child.name);
      if (!group) groups.set(child.name, group = { nodes: [], adjacent: 0 });
      group.nodes.push(child);
      if (child.name === previous) group.adjacent++;
      previous = child.name;
    }
  }
  return groups;
}

function choose(entries: XmlEntry[], options: CompressorOptions): Iterable<number> {
  if (coveredLine(entries[0]) && !options.query) return [];
  const { name } = entries[0].node;
  const values = entries.map(({ fields }) => fields.get(name) ?? "");
  if (isProse({ name: "", rows: [], values })) return entries.keys();
  const flagged = indexesOf(entries, ({ flagged }) => flagged);
  const worst = leastCovered(entries);
  const others = worst.length > 0 && !options.query ? worst : selectData(entries, options);
  return [...others, ...worst, ...options.forAgent ? flagged : flagged.slice(0, MAX_FLAGGED)];
}
