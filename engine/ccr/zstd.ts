import type { Buffer } from "node:buffer";
import type { ZstdOptions } from "node:zlib";
import { nodeBuffer, nodeZlib } from "../builtins.ts";
import { pause, PIECE } from "../pace.ts";

/** The most that one block of a frame holds. */
const BLOCK_BYTES = 128 * 1024;
/** The magic number, and a header that has no checksum and allows a full block (RFC 8878, 3.1.1). */
const FRAME_START = [0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38];

/** Content as a database holds it, with a checksum, since SQLite has none. */
export function packed(content: string | Uint8Array): Buffer {
  // Told the size, zstd sets up far less memory for a short text.
  const options = { ...checksummed(), pledgedSrcSize: nodeBuffer().byteLength(content) };
  return nodeZlib().zstdCompressSync(content, options);
}

/** Like {@linkcode packed}, in pieces, since the runtime compresses only on this thread. */
export async function packedPaced(content: Uint8Array): Promise<Buffer> {
  if (content.length <= PIECE) return packed(content);
  const stream = nodeZlib().createZstdCompress(checksummed());
  const feed = async (): Promise<void> => {
    for (let at = 0; at < content.length; at += PIECE) {
      await pause(content.length);
      stream.write(content.subarray(at, at + PIECE));
    }
    stream.end();
  };
  const [chunks] = await Promise.all([stream.toArray(), feed()]);
  return nodeBuffer().concat(chunks);
}

/**
 * An original in a frame of one raw block, which takes no compressor to write, or nothing if it is
 * too long for that. Its handle serves as its checksum.
 */
export function framed(original: Uint8Array): Uint8Array | undefined {
  if (original.length > BLOCK_BYTES) return undefined;
  // From the lowest bit: "last block", two zeros for "raw", and the size.
  const block = 1 | original.length << 3;
  const head = [...FRAME_START, block, block >> 8, block >> 16];
  const frame = new Uint8Array(head.length + original.length);
  frame.set(head);
  frame.set(original, head.length);
  return frame;
}

/** What was packed or framed, unless it is damaged. */
export function unpacked(bytes: Uint8Array): Uint8Array | undefined {
  const { zstdDecompressSync } = nodeZlib();
  try {
    return new Uint8Array(zstdDecompressSync(bytes));
  } catch {
    return undefined;
  }
}

function checksummed(): ZstdOptions {
  return { params: { [nodeZlib().constants.ZSTD_c_checksumFlag]: 1 } };
}
