import { Buffer } from "node:buffer";
import { constants, createZstdCompress, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { CavemanError } from "../errors.ts";
import { pause, PIECE } from "../pace.ts";
import { decode } from "../text.ts";
import { type Handle, handleOf } from "./handle.ts";
import type { Decision, StoredView } from "./store.ts";

/** A decision as a database holds it. */
export interface ViewRow {
  key: string;
  handle: Handle;
  type: string;
  lossy: number | boolean;
  saved: number;
  /** Compressed with zstd. Null for a result that was sent whole. */
  text: Uint8Array | null;
  /** In base64, separated by commas. */
  pages: string | null;
}

const CHECKSUMMED = { params: { [constants.ZSTD_c_checksumFlag]: 1 } };

/** Content as a database holds it, with a checksum, since SQLite has none. */
export function packed(content: string | Uint8Array): Buffer {
  // Told the size, zstd sets up far less memory for a short text.
  const options = { ...CHECKSUMMED, pledgedSrcSize: Buffer.byteLength(content) };
  return zstdCompressSync(content, options);
}

/** Like {@linkcode packed}, in pieces, since the runtime compresses only on this thread. */
export async function packedPaced(content: Uint8Array): Promise<Buffer> {
  if (content.length <= PIECE) return packed(content);
  const stream = createZstdCompress(CHECKSUMMED);
  const feed = async (): Promise<void> => {
    for (let at = 0; at < content.length; at += PIECE) {
      await pause(content.length);
      stream.write(content.subarray(at, at + PIECE));
    }
    stream.end();
  };
  const [chunks] = await Promise.all([stream.toArray(), feed()]);
  return Buffer.concat(chunks);
}

/** A stored original. A damaged one is discarded, so that the next result can store it again. */
export async function originalOf(
  handle: Handle,
  bytes: Uint8Array,
  discard: () => PromiseLike<unknown>,
): Promise<Uint8Array> {
  const original = unpacked(bytes);
  if (original && handleOf(original) === handle) return original;
  await discard();
  throw new CavemanError(`The stored copy of ${handle} was damaged. Run the tool again.`);
}

/** What was packed, unless it is damaged. */
function unpacked(bytes: Uint8Array): Uint8Array | undefined {
  try {
    return new Uint8Array(zstdDecompressSync(bytes));
  } catch {
    return undefined;
  }
}

/** The decision that a row holds. Often only its presence matters, so its view is unpacked on demand. */
export function decisionOf({ key, ...row }: ViewRow): Decision {
  let view: StoredView | undefined;
  return row.text
    ? {
      key,
      get view(): StoredView | undefined {
        return view ??= viewOf(row);
      },
    }
    : { key };
}

/** A damaged view gives way to its original. */
function viewOf({ text, lossy, pages, ...rest }: Omit<ViewRow, "key">): StoredView | undefined {
  const bytes = unpacked(text!);
  if (!bytes?.length) return undefined;
  const view = { ...rest, text: decode(bytes), lossy: Boolean(lossy) };
  return pages ? { ...view, pages: pages.split(",") } : view;
}
