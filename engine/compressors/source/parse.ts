import { Language, type Node, Parser, type Range } from "web-tree-sitter";
import { grammarWasm, parserWasm } from "../../assets.ts";

interface LineStart {
  index: number;
  row: number;
}

/**
 * Tree-sitter reports progress every hundred steps, and real code takes under two steps for each
 * character. Counting steps, not time, bounds error recovery and keeps views deterministic.
 */
const MAX_REPORTS_PER_CHAR = 0.05;

/** A tree takes 30 times the memory of its text. Pieces of this size use the same memory in turn. */
const PIECE_CHARS = 64_000;
/** A piece with errors is parsed twice. So a text up to this long stays whole, and no piece is longer. */
const WHOLE_CHARS = 4 * PIECE_CHARS;
/** Grammars in which what follows a whole statement reads the same without it, unlike PHP's. */
const DIVISIBLE = /^(?:javascript|typescript|tsx|python|go|rust|cpp|css)$/;
/** After a blank line, an unindented word or comment that continues no statement. */
const NEW_STATEMENT = /^(?!(?:else|elif|except|catch|finally|while)\b)[A-Za-z@/]/;

await Parser.init({ wasmBinary: await parserWasm() });

/** A grammar cannot be unloaded, so each is loaded once. */
const languageFor =
  ((loaded: Map<string, Promise<Language>>) => (grammar: string) =>
    loaded.getOrInsertComputed(grammar, () => grammarWasm(grammar).then(Language.load)))(new Map());

/**
 * Shows `read` the syntax trees that cover some lines, and says whether all could be parsed. A tree
 * lives only for that call. A long text is parsed in pieces for as long as they have no errors,
 * which shows that they end between statements.
 */
export async function readTrees(
  text: string,
  lines: readonly string[],
  grammar: string,
  read: (root: Node) => void,
): Promise<boolean> {
  const language = await languageFor(grammar);
  const parser = new Parser().setLanguage(language);
  const parses = (range: Range, mayHaveErrors: boolean) => {
    let reports = (range.endIndex - range.startIndex) * MAX_REPORTS_PER_CHAR;
    const options = { includedRanges: [range], progressCallback: () => --reports < 0 };
    // A parse that was stopped would else be resumed.
    parser.reset();
    const tree = parser.parse(text, null, options);
    try {
      if (!tree || (!mayHaveErrors && tree.rootNode.hasError)) return false;
      read(tree.rootNode);
      return true;
    } finally {
      tree?.delete();
    }
  };
  try {
    let from = { index: 0, row: 0 };
    for (const to of text.length > WHOLE_CHARS && DIVISIBLE.test(grammar) ? cutsIn(lines) : []) {
      if (!parses(rangeOf(from, to), false)) break;
      from = to;
    }
    return parses(rangeOf(from, { index: text.length, row: lines.length }), true);
  } finally {
    parser.delete();
  }
}

/** Where pieces may end. */
function cutsIn(lines: readonly string[]): LineStart[] {
  const cuts: LineStart[] = [];
  for (let row = 0, index = 0, start = 0; row < lines.length; index += lines[row++].length + 1) {
    if (index - start > WHOLE_CHARS) break;
    if (index - start < PIECE_CHARS || lines[row - 1] !== "") continue;
    if (NEW_STATEMENT.test(lines[row])) cuts.push({ index: start = index, row });
  }
  return cuts;
}

function rangeOf(from: LineStart, to: LineStart): Range {
  return {
    startIndex: from.index,
    endIndex: to.index,
    startPosition: { row: from.row, column: 0 },
    endPosition: { row: to.row, column: 0 },
  };
}
