import { CavemanError } from "../errors.ts";
import { decode } from "../text.ts";
import { type Handle, handleOf } from "./handle.ts";
import type { Decision, StoredView } from "./store.ts";
import { unpacked } from "./zstd.ts";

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
