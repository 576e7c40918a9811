import { Language, type Node, Parser } from "web-tree-sitter";
import { grammarWasm, parserWasm } from "../../assets.ts";

/**
 * Tree-sitter reports progress every hundred steps, and real code takes under two steps for each
 * character. Counting steps, not time, bounds error recovery and keeps views deterministic.
 */
const MAX_REPORTS_PER_CHAR = 0.05;

await Parser.init({ wasmBinary: await parserWasm() });

/** A grammar cannot be unloaded, so each is loaded once. */
const languageFor =
  ((loaded: Map<string, Promise<Language>>) => (grammar: string) =>
    loaded.getOrInsertComputed(grammar, () => grammarWasm(grammar).then(Language.load)))(new Map());

/** What `read` makes of a text's syntax tree, which lives only for that call. */
export async function withTree<T>(
  text: string,
  grammar: string,
  read: (root: Node) => T,
): Promise<T | undefined> {
  const language = await languageFor(grammar);
  const parser = new Parser().setLanguage(language);
  let reports = text.length * MAX_REPORTS_PER_CHAR;
  const tree = parser.parse(text, null, { progressCallback: () => --reports < 0 });
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
    parser.delete();
  }
}
