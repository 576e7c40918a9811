import { createHash } from "node:crypto";

/** Names an original: `ccr_` and the first 16 bytes of its SHA-256, in hex. */
export type Handle = `ccr_${string}`;

/** The handle of some content. Text is hashed as UTF-8. */
export function handleOf(content: string | Uint8Array): Handle {
  return `ccr_${createHash("sha256").update(content).digest("hex").slice(0, 32)}`;
}
