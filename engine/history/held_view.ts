import type { Handle } from "../ccr/handle.ts";
import type { StoredView } from "../ccr/store.ts";
import { decode, encode } from "../text.ts";

/** A view between turns. Its text is held once, outside the heap, as each request needs it. */
export class HeldView implements StoredView {
  /** The text as a JSON string, in UTF-8. */
  readonly literal: Uint8Array;
  readonly pages?: string[];
  readonly handle: Handle;
  readonly type: string;
  readonly lossy: boolean;
  readonly saved: number;

  constructor({ text, pages, handle, type, lossy, saved }: StoredView) {
    this.literal = encode(JSON.stringify(text));
    this.pages = pages;
    this.handle = handle;
    this.type = type;
    this.lossy = lossy;
    this.saved = saved;
  }

  get text(): string {
    return JSON.parse(decode(this.literal));
  }
}
