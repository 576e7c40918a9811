import { comparisonOf } from "../gateway/evidence/comparison.ts";
import { type Syntax, withArgs } from "./args.ts";
import { showCount } from "./evidence.ts";
import { loadSettings } from "./settings.ts";
import { openEngine } from "./state.ts";
import { printable, printJson, printLine, warn } from "./terminal.ts";

/** Two columns need this much of a terminal. Otherwise the original follows the view. */
const MIN_WIDTH = 100;

export const syntax: Syntax = {
  name: "show",
  description: "Show what the model saw beside what the tool returned.",
  operands: { "[handle]": "the ccr_… name of an original; the latest view if absent" },
  options: { "--json": "print both texts as JSON" },
};

/** `caveman show`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ json?: boolean }>(syntax, args, async ({ json }, [handle]) => {
    await using state = openEngine(await loadSettings(), warn);
    const comparison = await comparisonOf(state.engine, handle);
    if (json) return printJson(comparison);
    const { view, original, type, tokens, wasSent } = comparison;
    const kind = wasSent ? "View" : "View on request";
    const sides = [
      [`${kind} (${type}): ${showCount(tokens.view)} tokens, ${tokens.view.basis}`, view],
      [`Original: ${showCount(tokens.original)} tokens, ${comparison.handle}`, original],
    ].map(([title, text]) => [title, "", ...text.split(/\r?\n/).map(printable)]);
    const width = Deno.stdout.isTerminal() ? Deno.consoleSize().columns : 0;
    await printLine(
      width < MIN_WIDTH
        ? sides.map((lines) => lines.join("\n")).join("\n\n")
        : beside(sides, width),
    );
  });
}

function beside(sides: string[][], width: number): string {
  const column = Math.floor((width - 3) / 2);
  const piece = new RegExp(`.{1,${column}}`, "gsu");
  const [left, right] = sides.map((lines) =>
    lines.flatMap((line) => line.replaceAll("\t", "  ").match(piece) ?? "")
  );
  return Array.from(
    { length: Math.max(left.length, right.length) },
    (_, i) => `${(left[i] ?? "").padEnd(column)} │ ${right[i] ?? ""}`,
  ).join("\n");
}
