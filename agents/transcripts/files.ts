import { Buffer } from "node:buffer";
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createZstdDecompress } from "node:zlib";

/** Providers take no request of this size, so a longer line holds nothing that was sent. */
const MAX_LINE_BYTES = 64 * 1024 ** 2;
/** Far above the memory files that agents load. */
const MAX_MEMORY_BYTES = 1024 ** 2;
const LINE_FEED = 10;

/** A transcript on disk. Times are in epoch milliseconds. */
export interface TranscriptFile {
  path: string;
  bytes: number;
  created: number;
  changed: number;
}

/** The transcripts under a folder. `onUnreadable` hears of each entry that cannot be looked at. */
export function* transcriptsIn(folder: string, onUnreadable: () => void): Iterable<TranscriptFile> {
  if (!existsSync(folder)) return;
  try {
    for (const { name, isDirectory } of Deno.readDirSync(folder)) {
      const path = join(folder, name);
      if (isDirectory) yield* transcriptsIn(path, onUnreadable);
      if (!/\.jsonl(\.zst)?$/.test(name) || !existsSync(path)) continue;
      const { isFile, size, birthtime, mtime } = Deno.statSync(path);
      const changed = mtime?.getTime() ?? Date.now();
      if (isFile) yield { path, bytes: size, created: birthtime?.getTime() || changed, changed };
    }
  } catch {
    onUnreadable();
  }
}

/** The lines in a file's first `bytes`, one at a time. One that is too long is `undefined`. */
export async function* linesOf(path: string, bytes = Infinity): AsyncIterable<Buffer | undefined> {
  const file = createReadStream(path);
  // Codex compresses its older transcripts. A fault of either stream is thrown by the loop.
  const stream = path.endsWith(".zst") ? pipeline(file, createZstdDecompress(), () => {}) : file;
  let pieces: Buffer[] = [], length = 0;
  const line = (): Buffer | undefined =>
    length > MAX_LINE_BYTES ? undefined : Buffer.concat(pieces);
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    for (let from = 0; from < chunk.length;) {
      const to = chunk.indexOf(LINE_FEED, from) + 1 || chunk.length;
      length += to - from;
      if (length <= MAX_LINE_BYTES) pieces.push(chunk.subarray(from, to));
      from = to;
      if (chunk[to - 1] !== LINE_FEED) continue;
      if ((bytes -= length) < 0) return;
      yield line();
      [pieces, length] = [[], 0];
    }
  }
  if (length && length <= bytes) yield line();
}

/** A memory file's text today, which is none if it is gone or out of reach. */
export function memoryText(path: string): string {
  try {
    const { isFile, size } = Deno.statSync(path);
    return isFile && size <= MAX_MEMORY_BYTES ? Deno.readTextFileSync(path).trim() : "";
  } catch {
    return "";
  }
}
