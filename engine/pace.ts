/** Bytes or characters that one step, such as decoding or hashing, gets through in about 2 ms. */
export const PIECE = 1024 ** 2;
/** A stream needs a few turns of the event loop to pass a chunk on. */
const PAUSE_MS = 1;

/** Lets other streams move between the steps of a job, if its `size` is more than one piece. */
export async function pause(size: number): Promise<void> {
  if (size > PIECE) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
}
