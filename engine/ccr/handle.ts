import { createHash } from "node:crypto";

/** Names an original: `ccr_` and the first 16 bytes of its SHA-256, in hex. */
export type Handle = `ccr_${string}`;

/** The handle of some content. Text is hashed as UTF-8. */
export function handleOf(content: string | Uint8Array): Handle {
  return `ccr_${createHash("sha256").update(content).digest("hex").slice(0, 32)}`;
}

/** The handle or object id in `text`, which may be a `ccr://` pointer or have text around it. */
export function parseHandle(text: string): Handle | undefined {
  const hex = /ccr(?:_|:\/\/)((?:obj_)?[0-9a-f]{32})(?![0-9a-f])/.exec(text.toLowerCase())?.[1];
  return hex ? `ccr_${hex}` : undefined;
}
