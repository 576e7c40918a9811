import type { Handle } from "../ccr/handle.ts";
import { marked } from "../ccr/marker.ts";
import type { StoredView } from "../ccr/store.ts";
import { readInput } from "../compressors/input.ts";
import { detect } from "../compressors/registry.ts";
import type { Kind } from "../results/classify.ts";
import { unwrap } from "../results/wrapper.ts";
import { estimateTokens } from "../tokens.ts";
import type { FormatName } from "./formats.ts";

/** What a request allows in the way of images. */
export interface PixelRoom {
  format: FormatName;
  /** How many more it may carry. */
  pages: number;
}

/** Below this, an image cannot pay for its caption and for the risk of a misreading. */
const MIN_CHARACTERS = 4000;
/** More than any request has room for, so that a huge text is not laid out in vain. */
const MAX_CHARACTERS_PER_PAGE = 25_000;
/** Images must be at least a quarter cheaper than the text view. */
const MAX_PRICE = 0.75;
const PICTURED_KINDS: readonly Kind[] = ["output", "filtered", "message", "search"];
/** Shapes that an edit must quote exactly, whatever printed them. */
const QUOTED_SHAPES = ["diff", "source", "yaml", "lock"];

/** A result's text view, or the result itself, as images: if it may be, and if that pays. */
export async function pixelView(
  { text, handle, saved }: { text: string; handle: Handle; saved: number },
  kind: Kind,
  room: PixelRoom,
): Promise<StoredView | undefined> {
  const { head, body, tail } = unwrap(text);
  const fits = body.length >= MIN_CHARACTERS && body.length <= room.pages * MAX_CHARACTERS_PER_PAGE;
  if (!fits || !PICTURED_KINDS.includes(kind) || /^(@@ |diff --git )/m.test(body)) return undefined;
  if (QUOTED_SHAPES.includes(detect(readInput(body))?.name ?? "")) return undefined;
  const { pictureOf } = await import("./picture.ts");
  const picture = pictureOf(body, room.format, room.pages);
  if (!picture) return undefined;
  const caption = marked(head + picture.caption + tail, handle);
  const before = estimateTokens(text), after = picture.tokens + estimateTokens(caption);
  if (after > before * MAX_PRICE) return undefined;
  return {
    text: caption,
    pages: picture.pages,
    handle,
    type: "pixel",
    lossy: true,
    saved: saved + before - after,
  };
}
