import type { Buffer } from "node:buffer";
import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { decode } from "../text.ts";
import type { Handle } from "./handle.ts";
import type { Decision } from "./store.ts";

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

/** Content as a database holds it, with a checksum, since SQLite has none. */
export function packed(content: string | Uint8Array): Buffer {
  return zstdCompressSync(content, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });
}

/** What was packed, unless it is damaged. */
export function unpacked(bytes: Uint8Array): Uint8Array | undefined {
  try {
    return new Uint8Array(zstdDecompressSync(bytes));
  } catch {
    return undefined;
  }
}

/** The decision that a row holds. A damaged view gives way to its original. */
export function decisionOf({ key, text, lossy, pages, ...rest }: ViewRow): Decision {
  const bytes = text && unpacked(text);
  if (!bytes?.length) return { key };
  const view = { ...rest, text: decode(bytes), lossy: Boolean(lossy) };
  return { key, view: pages ? { ...view, pages: pages.split(",") } : view };
}
