import type { Compressor, Input, Part } from "./compressor.ts";
import { charsIn, END_LINES, endsOf } from "./lines.ts";
import { formlessLines, type Piece, piecesOf } from "./mixed/pieces.ts";
import { masked } from "./signals.ts";

/** A piece of the input as an input of its own, with the compressor for its shape if it has one. */
interface Stretch extends Piece {
  input: Input;
  shape?: Compressor;
}

const NAME = "mixed";
/** A smaller piece saves too little to be worth the risk of mistaking its shape. */
const MIN_CHARS = 400;
/** Detection reads this many pieces at each end. */
const END_PIECES = 12;
/** Text beside a shape is another command's from this many lines. Fewer are a title or a total. */
const MIN_FOREIGN_LINES = 3;

/**
 * Output that mixes shapes, as a chain of commands gives. Each stretch goes to the compressor for
 * its shape among `registry()`, and the rest stays as it is.
 */
export function mixedOf(registry: () => readonly Compressor[]): Compressor {
  const shapeOf = (input: Input) =>
    registry().find((each) => each.name !== NAME && each.detects(input));
  const stretchesOf = (
    lines: readonly string[],
    pieces: readonly Piece[] = piecesOf(lines),
  ): Stretch[] => {
    // A command that is run again mostly prints the same shape, so that one is tried first.
    const byCommand = new Map<string, Compressor | undefined>();
    return pieces.map((piece) => {
      const input = inputOf(lines.slice(piece.from, piece.to + 1));
      if (input.text.length < MIN_CHARS || piece.form === "fence") return { ...piece, input };
      const above = lines[piece.from - 1] ?? "";
      const command = above.startsWith("$ ") ? masked(above) : undefined;
      const earlier = command === undefined ? undefined : byCommand.get(command);
      const shape = earlier?.detects(input) ? earlier : shapeOf(input);
      if (command !== undefined) byCommand.set(command, shape);
      return { ...piece, input, shape };
    });
  };
  return {
    name: NAME,
    safety: "S4",
    detects(input) {
      const lines = endsOf(input.lines, END_LINES);
      const pieces = endsOf(piecesOf(lines), END_PIECES);
      // Markup or fences make a document, whose commands and outputs are examples.
      const isDocument = /^\s*<[!?h]/i.test(input.text) ||
        pieces.some(({ form }) => form === "fence");
      if (pieces.length < 2 || isDocument) return false;
      const stretches = stretchesOf(lines, pieces);
      if (!stretches.some(({ shape }) => shape)) return false;
      const whole = shapeOf({ ...input, overwritten: false });
      return !whole || overreaches(whole, stretches);
    },
    async compress({ lines }, options) {
      const view: Part[] = [];
      let elided = false;
      for (const { from, input, shape } of stretchesOf(lines)) {
        const mayElide = !(options.forAgent && shape?.quotable);
        const parts = mayElide ? await shape?.compress(input, options) : undefined;
        elided ||= parts !== undefined;
        for (const part of parts ?? await tightened(input, shape)) view.push(shifted(part, from));
      }
      return elided ? view : undefined;
    },
    async tighten({ lines }) {
      const parts = stretchesOf(lines).map(({ input, shape }) => tightened(input, shape));
      return (await Promise.all(parts)).flat();
    },
  };
}

/** Whether the compressor that claims the whole text owes that to only a part of it. */
function overreaches(whole: Compressor, stretches: Stretch[]): boolean {
  const own = stretches.filter(({ shape }) => shape === whole);
  const others = stretches.filter(({ shape }) => shape && shape !== whole);
  // Two commands of one shape are two results, which must not be summed up as one.
  const echoed = stretches.some(({ form, input }) => form === "divider" && input.text[0] === "$");
  if (echoed && own.length > 1) return true;
  const shapeless = stretches.filter(({ shape, form, input }) =>
    !shape && !form && formlessLines(input.lines) >= MIN_FOREIGN_LINES
  );
  if (own.some(({ form }) => form)) return others.length + shapeless.length > 0;
  const dividers = stretches.filter(({ form }) => form === "divider");
  // A bare rule also parts the documents of one YAML file, of which the short ones show no shape.
  const titled = own.length > 0 && dividers.some(({ input }) => input.text !== "---");
  if (dividers.length > 0) return others.length > 0 || (titled && shapeless.length > 0);
  // Test runs and builds quote logs, diffs and JSON, but do not begin or end with them.
  const ends = [stretches[0], stretches.at(-1)];
  return own.length === 1 && others.some((other) => other.form && ends.includes(other));
}

async function tightened(input: Input, shape?: Compressor): Promise<readonly string[]> {
  const lines = await shape?.tighten?.(input);
  return lines && charsIn(lines) < input.text.length ? lines : input.lines;
}

function inputOf(lines: readonly string[]): Input {
  return { text: lines.join("\n"), lines, overwritten: false };
}

function shifted(part: Part, by: number): Part {
  return typeof part === "string" ? part : { ...part, from: part.from + by, to: part.to + by };
}
