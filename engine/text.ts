const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Text as UTF-8. */
export const encode = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);

/** UTF-8 as text. A byte-order mark is kept, so that the bytes can be had back. */
export const decode = (bytes: Uint8Array): string => decoder.decode(bytes);

/** The lines of a text. A final line end adds none. With no newline at all, returns end them. */
export function linesOf(text: string): string[] {
  const lines = text.split(text.includes("\n") || text.includes("\x1b") ? "\n" : "\r");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** `index`, or the one before it if a cut there would split a surrogate pair. */
export function safeCut(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** Whether text would not survive the trip through UTF-8, or is not text at all. */
export function isBinary(text: string): boolean {
  return text.includes("\0") || !text.isWellFormed();
}
