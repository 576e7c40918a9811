import { type Handle, handleOf } from "../../../engine/ccr/handle.ts";
import type { Engine } from "../../../engine/engine.ts";
import { NotFound } from "../../../engine/errors.ts";
import { type Figure, figure } from "../basis.ts";
import { type Comparison, comparisonOf } from "../comparison.ts";
import type { Stats } from "../stats.ts";

/** What a dashboard shows. Without `content` it shows figures alone. */
export interface Source {
  /** The report from a day on, as `2027-01-02`, or on all days. */
  stats(since?: string): Promise<Stats>;
  content?: Content;
}

/** Stored text. */
export interface Content {
  /** The latest views, the newest first. */
  views(): Promise<ListedView[]>;
  /** The view of this id, or else the original's latest. Rejects with `NotFound`. */
  comparison(handle: string, id?: string): Promise<Comparison>;
}

/** A view in a list. */
export interface ListedView {
  handle: Handle;
  /** Tells apart the views of one original. */
  id: string;
  type: string;
  /** How its text starts. */
  opening: string;
  savedTokens: Figure<"inferred">;
}

/** Enough for a sitting's work. Older views are found by their handle. */
const LISTED_VIEWS = 100;
/** More than a row of the list has room for. */
const OPENING_CHARS = 160;

/** The views and originals in an engine's store. */
export function contentOf(engine: Engine): Content {
  return {
    async views() {
      const views = await engine.store.views({ limit: LISTED_VIEWS });
      return views.map(({ handle, type, text, saved }) => ({
        handle,
        id: idOf(text),
        type,
        opening: text.trimStart().slice(0, OPENING_CHARS).toWellFormed(),
        savedTokens: figure("inferred", saved),
      }));
    },
    async comparison(handle, id) {
      const latest = await comparisonOf(engine, handle);
      if (!id || id === idOf(latest.view)) return latest;
      const views = await engine.store.views({ handle: latest.handle, limit: 2 * LISTED_VIEWS });
      const asked = views.find(({ text }) => idOf(text) === id);
      if (!asked) throw new NotFound("This view is no longer stored. Reload the page.");
      const { original } = latest.tokens;
      const tokens = { original, view: figure("inferred", original.value! - asked.saved) };
      return { ...latest, type: asked.type, view: asked.text, pages: asked.pages ?? [], tokens };
    },
  };
}

function idOf(text: string): string {
  return handleOf(text).slice("ccr_".length);
}
