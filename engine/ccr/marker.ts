import type { Handle } from "./handle.ts";

/** Agents prefix tool names in their own ways, so ours is known by its ending. */
export const RETRIEVE_TOOL = "caveman_retrieve";

const MARKER = /\[caveman: [^\n\]]{0,200}ccr_[0-9a-f]{32}/;

/** The last line of a view that leaves something out. */
export function markerFor(handle: Handle): string {
  return `[caveman: retrieve ${handle}]`;
}

/** Whether `text` is, or contains, a view or a page of an original. */
export function hasMarker(text: string): boolean {
  return MARKER.test(text);
}
