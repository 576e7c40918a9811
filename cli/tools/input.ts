import { CavemanError, messageOf } from "../../engine/errors.ts";
import { warn } from "../terminal.ts";

/** What a pipe holds. */
const CHUNK_BYTES = 64 * 1024;

/** Bytes as text, unless they are anything but UTF-8 text. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** The text of a file, or of stdin for `-`. */
export async function readText(file: string): Promise<string> {
  const text = textOf(await readInput(file));
  if (text !== undefined) return text;
  throw new CavemanError(
    `${file === "-" ? "The input" : file} is not UTF-8 text. Save it as UTF-8.`,
  );
}

/** The bytes of a file, or of stdin for `-`. */
export async function readInput(file: string): Promise<Uint8Array> {
  if (file === "-") {
    if (Deno.stdin.isTerminal()) warn("Reading from the terminal. Ctrl-D ends the text.");
    return readStdin();
  }
  try {
    return await Deno.readFile(file);
  } catch (error) {
    const [cause] = messageOf(error).split(" (os error");
    throw new CavemanError(`Cannot read ${file}: ${cause}. Name a file, or pipe the text in.`);
  }
}

/** Loading the runtime's streams would take a twentieth of a whole command. */
async function readStdin(): Promise<Uint8Array> {
  let bytes = new Uint8Array(CHUNK_BYTES), size = 0;
  for (let count; (count = await Deno.stdin.read(bytes.subarray(size, size + CHUNK_BYTES)));) {
    size += count;
    if (size === bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(2 * size));
  }
  return bytes.subarray(0, size);
}
