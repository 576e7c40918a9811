/** A shorter string, or one with fewer lines, reads well enough escaped. */
const MIN_CHARACTERS = 200, MIN_LINES = 3;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
/** A line of JSON, of a view of it, or of TOON. */
const JSON_LINE = /^\s*(?:[[{]|"[^"]{1,80}": ?"|[\w.-]{1,80}: "|.{0,200},")/;
const FENCE = '"""';

/**
 * Writes the long strings of JSON that hold many lines as those lines, between triple quotes. That
 * drops their escapes, and lets a pointer stand for what the model has seen of them.
 */
export function withBlocks(lines: readonly string[]): string[] {
  return lines.flatMap((line) => {
    if (line.length < MIN_CHARACTERS || !line.includes("\\n") || !JSON_LINE.test(line)) return line;
    return line.replace(STRING, blockOf).split("\n");
  });
}

function blockOf(literal: string): string {
  if (literal.length < MIN_CHARACTERS) return literal;
  try {
    const text: string = JSON.parse(literal).replaceAll("\r\n", "\n");
    const isPlain = text.isWellFormed() && !/[^\P{Cc}\n\t]/u.test(text) && !/^"""/m.test(text);
    return isPlain && text.split("\n", MIN_LINES).length === MIN_LINES
      ? `${FENCE}\n${text}\n${FENCE}`
      : literal;
  } catch {
    return literal; // It was no JSON string after all.
  }
}
