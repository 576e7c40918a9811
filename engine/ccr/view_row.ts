import { zstdDecompressSync } from "node:zlib";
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

/** The decision that a row holds. */
export function decisionOf({ key, text, lossy, pages, ...rest }: ViewRow): Decision {
  if (!text) return { key };
  const view = { ...rest, text: decode(zstdDecompressSync(text)), lossy: Boolean(lossy) };
  return { key, view: pages ? { ...view, pages: pages.split(",") } : view };
}
