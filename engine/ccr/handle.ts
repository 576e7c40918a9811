import { nodeCrypto } from "../builtins.ts";
import { PIECE } from "../pace.ts";
import { encode } from "../text.ts";

/** Names an original: `ccr_` and the first 16 bytes of its SHA-256, in hex. */
export type Handle = `ccr_${string}`;

/** The handle of some content. Text is hashed as UTF-8. */
export function handleOf(content: string | Uint8Array): Handle {
  return named(nodeCrypto().createHash("sha256").update(content).digest("hex"));
}

/**
 * The same handle, for a text that may be the only one of its process. The runtime's own digest
 * needs no loading, but is too slow for a gateway's many calls, and for long content.
 */
export async function loneHandleOf(content: string | Uint8Array): Promise<Handle> {
  if (content.length > PIECE) return handleOf(content);
  const bytes = typeof content === "string" ? encode(content) : content.slice();
  return named(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex());
}

function named(digest: string): Handle {
  return `ccr_${digest.slice(0, 32)}`;
}

/** The handle or object id in `text`, which may be a `ccr://` pointer or have text around it. */
export function parseHandle(text: string): Handle | undefined {
  const hex = /ccr(?:_|:\/\/)((?:obj_)?[0-9a-f]{32})(?![0-9a-f])/.exec(text.toLowerCase())?.[1];
  return hex ? `ccr_${hex}` : undefined;
}
