import type { CompressorOptions } from "../compressor.ts";
import type { Entry } from "../records/entry.ts";
import { selectNotable } from "../records/select.ts";
import { masked } from "../signals.ts";
import type { Row } from "./rows.ts";
import { descendants, type ReadNode } from "./tree.ts";

/** Roles of which a page has runs. Paragraphs and headings are read, not sampled. */
const ITEMS = ["row", "listitem", "option", "treeitem", "article", "generic", "clickable"];
const FIELDS = ["textbox", "combobox", "spinbutton", "searchbox"];
/** A shorter run costs less than one retrieval. Items of one part, as in a menu, cost least. */
const MIN_RUN = { records: 25, names: 60 };
/** The top of a list is what is newest, best or sorted first. */
const LEADING = 5;
/** Items with more text than this, on average, are prose. */
const MAX_ITEM_CHARS = 300;

/** The record of each row that only repeats its neighbours, by the row's index. */
export function repeatsIn(rows: readonly Row[], options: CompressorOptions): Map<number, Entry> {
  const byLine = new Array<Entry | undefined>(rows[0].node.to + 1);
  const visit = (node: ReadNode, headings: string[]): void => {
    if (["table", "grid", "treegrid"].includes(node.role)) headings = headingsOf(node);
    const mayRun = node.children.length >= MIN_RUN.records;
    for (const [role, items] of mayRun ? Map.groupBy(node.children, (child) => child.role) : []) {
      if (!ITEMS.includes(role) || items.length < MIN_RUN.records) continue;
      const entries = items.map((item) => entryOf(item, headings));
      if (!isRun(entries)) continue;
      const kept = selectNotable(entries, options);
      items.forEach((item, index) => {
        const isChosen = /^(?:selected|checked)\b/.test(item.facts);
        if (index < LEADING || kept.has(index) || isChosen) return;
        for (let line = item.from; line <= item.to; line++) byLine[line] = entries[index];
      });
    }
    for (const child of node.children) if (!byLine[child.from]) visit(child, headings);
  };
  visit(rows[0].node, []);
  const repeats = new Map<number, Entry>();
  rows.forEach(({ node }, index) => {
    const entry = byLine[node.from];
    if (entry) repeats.set(index, entry);
  });
  return repeats;
}

function isRun(entries: Entry[]): boolean {
  const chars = entries.reduce((sum, { text }) => sum + text.length, 0);
  const areNames = entries.every(({ fields }) => fields.size <= 1);
  return chars <= entries.length * MAX_ITEM_CHARS && (!areNames || entries.length >= MIN_RUN.names);
}

function headingsOf(table: ReadNode): string[] {
  const header = descendants(table).find(({ role }) => role === "row")?.children ?? [];
  return header.map((cell) => cell.role === "columnheader" ? wordsOf(cell) : "");
}

function wordsOf(node: ReadNode): string {
  if (node.children.length === 0) return ownWords(node);
  return descendants(node).map(ownWords).filter(Boolean).join(" ");
}

function ownWords({ name, facts }: ReadNode): string {
  return `${name} ${facts}`.trim();
}

function entryOf(item: ReadNode, headings: string[]): Entry {
  const isRow = item.role === "row";
  const nodes = isRow ? [] : descendants(item);
  const values = isRow ? item.children.map(wordsOf) : nodes.map(ownWords).filter(Boolean);
  // Fields with names of their own make a form, of which every line is needed.
  const fields = nodes.filter(({ role }) => FIELDS.includes(role));
  return {
    text: values.join(" "),
    fields: new Map(values.map((value, at) => [isRow && headings[at] || `#${at}`, value])),
    template: fields.map(({ name }) => masked(name)).join() || undefined,
  };
}
