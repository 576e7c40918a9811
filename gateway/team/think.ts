import { Buffer } from "node:buffer";
import type { EngineOptions } from "../../engine/engine.ts";
import { Refusal } from "../providers/refusal.ts";
import { parsePacked } from "./envelope.ts";

/** The settings that shape views. */
export type Think = Pick<EngineOptions, "exclude" | "toon" | "sparseNumbers">;

/** Carries a member's own. A pattern may name a secret, and paths get into access logs. */
export const THINK_HEADER = "x-caveman-think";
/** As JSON, some 200 patterns. In base64 that is within the 8 KiB that balancers allow a header. */
export const MAX_THINK_BYTES = 5 * 1024;

/** The JSON for what these settings turn off, or `undefined` if they turn off nothing. */
export function thinkJson({ exclude = [], toon, sparseNumbers }: Think): Buffer | undefined {
  if (!exclude.length && toon !== false && sparseNumbers !== false) return undefined;
  return Buffer.from(JSON.stringify({ exclude, toon, sparse_numbers: sparseNumbers }));
}

/** The gateway's settings, less what a request turns off. Throws a `Refusal`. */
export function thinkFor(headers: Headers, usual: Think = {}): Think {
  const packed = headers.get(THINK_HEADER);
  if (packed === null) return usual;
  if (Buffer.byteLength(packed, "base64url") > MAX_THINK_BYTES) {
    throw new Refusal(
      400,
      `${THINK_HEADER} holds over ${MAX_THINK_BYTES} bytes. Use fewer patterns.`,
    );
  }
  const { exclude = [], toon = true, sparse_numbers = true, ...unknown } = parsePacked(
    packed,
    THINK_HEADER,
  );
  const isList = Array.isArray(exclude) && exclude.every((each) => typeof each === "string");
  const areToggles = typeof toon === "boolean" && typeof sparse_numbers === "boolean";
  if (!isList || !areToggles || Object.keys(unknown).length) {
    throw new Refusal(
      400,
      `${THINK_HEADER} takes only exclude, a list of patterns, and toon and sparse_numbers, ` +
        "which are true or false.",
    );
  }
  return {
    exclude: [...usual.exclude ?? [], ...exclude],
    toon: toon && usual.toon,
    sparseNumbers: sparse_numbers && usual.sparseNumbers,
  };
}
