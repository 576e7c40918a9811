import { encode, safeCut } from "./text.ts";

/** Bytes or characters that one step, such as decoding or hashing, gets through in about 2 ms. */
export const PIECE = 1024 ** 2;
/** A stream needs a few turns of the event loop to pass a chunk on. */
const PAUSE_MS = 1;

/** A text that may be huge. */
export interface Paced {
  text: string;
  /**
   * What `text` was added up from, with no character split. Reading `text` itself copies them all
   * in one step, and tens of megabytes of fresh memory can take 100 ms.
   */
  pieces?: readonly string[];
}

/** Lets other streams move between the steps of a job, if its `size` is more than one piece. */
export async function pause(size: number): Promise<void> {
  if (size > PIECE) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
}

/** Visits a text piece by piece, and lets other streams move in between. */
export async function inPieces(
  { text, pieces }: Paced,
  visit: (piece: string) => unknown,
): Promise<void> {
  for (let from = 0, i = 0; from < text.length; i++) {
    const piece = pieces?.[i] ?? text.slice(from, safeCut(text, from + PIECE));
    visit(piece);
    from += piece.length;
    await pause(text.length);
  }
}

/** A text as UTF-8. */
export async function encodePaced(paced: Paced): Promise<Uint8Array> {
  if (paced.text.length <= PIECE) return encode(paced.text);
  // No UTF-16 unit takes more than three bytes, and memory that is never touched costs nothing.
  const bytes = new Uint8Array(3 * paced.text.length), encoder = new TextEncoder();
  let size = 0;
  await inPieces(paced, (piece) => size += encoder.encodeInto(piece, bytes.subarray(size)).written);
  return bytes.subarray(0, size);
}
