import type { Handle } from "./handle.ts";

/** Agents prefix tool names in their own ways, so ours is known by its ending. */
export const RETRIEVE_TOOL = "caveman_retrieve";

const MARKER = /\[caveman: [^\n\]]{0,200}ccr_[0-9a-f]{32}/;

/** A view that leaves something out, with its handle: last, unless the agent's reminder is. */
export function marked(view: string, handle: Handle): string {
  const marker = `[caveman: retrieve ${handle}]`;
  if (view.trimEnd().endsWith("</system-reminder>")) return `${marker}\n${view}`;
  return `${view}\n${marker}`;
}

/** Whether `text` is, or contains, a view or a page of an original. */
export function hasMarker(text: string): boolean {
  return MARKER.test(text);
}
