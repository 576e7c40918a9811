import { Buffer } from "node:buffer";
import { RETRIEVE_TOOL } from "../engine/ccr/marker.ts";
import type { Engine } from "../engine/engine.ts";
import type { HeldView } from "../engine/history/held_view.ts";
import type { Outcome } from "../engine/history/history.ts";
import "../engine/preload.ts";
import { encode } from "../engine/text.ts";
import { estimateTokens } from "../engine/tokens.ts";
import type { Saving } from "./evidence/ledger.ts";
import { roomIn } from "./images.ts";
import { type Edit, Json, splice } from "./json.ts";
import type { Protocol } from "./protocols/protocol.ts";
import { type PlacedSlot, slotsOf } from "./slots.ts";

/** A request with its results in their views. */
export interface Rewritten {
  /** Absent when nothing changed. */
  body?: Uint8Array<ArrayBuffer>;
  saving: Saving;
  conversation?: string;
  storeError?: unknown;
}

/** Puts the engine's views in place of a request's results, and changes no other byte. */
export class Rewriter {
  /** Results may be shown as images to the `pixelModels`. */
  constructor(
    private readonly engine: Engine,
    private readonly pixelModels: readonly string[] = [],
  ) {}

  /** `json` is the parsed `bytes`. */
  async rewrite(
    protocol: Protocol,
    bytes: Uint8Array,
    json: Json,
    model?: string,
  ): Promise<Rewritten> {
    const enclosed = protocol.enclosed?.(json);
    if (enclosed) return this.#rewriteEnclosed(enclosed.protocol, bytes, enclosed.base64, model);
    const tool = protocol.tools(json).find((each) =>
      each.get("name")?.string?.endsWith(RETRIEVE_TOOL)
    );
    const slots = slotsOf(protocol.entries(json));
    const { outcomes, ...rest } = await this.engine.views(slots, {
      canRetrieve: Boolean(tool),
      mayForget: protocol.mayForget(json),
      pixel: roomIn(json, model, this.pixelModels),
    });
    const edits = outcomes.flatMap(({ view }, i) => view ? this.#edits(slots[i], view) : []);
    const saving = savingOf(outcomes, slots);
    saving.toolTokens = tool ? estimateTokens(tool.raw) : 0;
    return { body: edits.length ? splice(bytes, edits) : undefined, saving, ...rest };
  }

  async #rewriteEnclosed(
    protocol: Protocol,
    bytes: Uint8Array,
    at: Json,
    model?: string,
  ): Promise<Rewritten> {
    const inner = Buffer.from(at.string ?? "", "base64");
    const { body, ...rest } = await this.rewrite(protocol, inner, Json.parse(inner), model);
    return {
      ...rest,
      body: body && splice(bytes, [{ at, bytes: encode(`"${body.toBase64()}"`) }]),
    };
  }

  #edits({ at, placeImages }: PlacedSlot, view: HeldView): Edit[] {
    const edit = { at, bytes: view.literal };
    if (!view.pages) return [edit];
    // A conversation that has moved to a protocol with no place for images gets the original.
    if (!placeImages) return [];
    const images = placeImages(at, view.pages)
      .map(({ before, text }) => ({ at: { start: before, end: before }, bytes: encode(text) }));
    return [edit, ...images];
  }
}

/** The account of a request in which nothing was shortened. */
export function noSaving(reasons: Saving["reasons"] = {}): Saving {
  return { fresh: 0, carried: 0, toolTokens: 0, retrievals: 0, views: [], reasons };
}

/** The latest results are new to the provider; it has seen the others before. */
function savingOf(outcomes: readonly Outcome[], slots: readonly PlacedSlot[]): Saving {
  const saving = noSaving();
  for (const [i, { view, reason, retrieved }] of outcomes.entries()) {
    const { isLatest, part } = slots[i];
    saving[isLatest ? "fresh" : "carried"] += (view?.saved ?? 0) - retrieved;
    if (reason && !view) saving.reasons[reason] = (saving.reasons[reason] ?? 0) + 1;
    if (!isLatest) continue;
    if (retrieved && part === 0) saving.retrievals++;
    if (view) saving.views.push({ type: view.type, saved: view.saved, lossy: view.lossy });
  }
  saving.onlyRetrieves = saving.retrievals > 0 &&
    outcomes.every(({ retrieved }, i) => retrieved || !slots[i].isLatest);
  return saving;
}
