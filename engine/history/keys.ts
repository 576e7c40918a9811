import { nodeCrypto } from "../builtins.ts";
import { inPieces } from "../pace.ts";
import type { Result } from "../results/call.ts";

/** What stands for an old result, so that it need not be read again: its texts, or a checksum. */
export type Source = readonly (string | number)[];

/** The key of a result: a hash over it, its call and everything before them. */
export async function chain(previous: string, result: Result): Promise<string> {
  const { call } = result;
  const head = JSON.stringify([previous, call?.id, call?.name, call?.input]);
  const hash = nodeCrypto().createHash("sha256").update(head);
  await inPieces(result, (piece) => hash.update(piece));
  return hash.digest("hex").slice(0, 32);
}

/** Whether two sources are equal, part by part. */
export function isSame(a: Source, b: Source): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}
