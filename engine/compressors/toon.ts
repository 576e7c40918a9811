import type { Compressor } from "./compressor.ts";
import { note } from "./gaps.ts";
import { minified, parseJson } from "./json/parse.ts";

/** The header of a table of uniform objects, which is where TOON beats JSON. */
const TABLE = /^[^\n]*\[\d+\]\{[^\n]+\}:$/m;

/** JSON with uniform records, as TOON. Detection never chooses it. */
export const toon: Compressor = {
  name: "toon",
  safety: "S4",
  losslessToModel: true,
  detects: () => false,
  async compress({ text }) {
    if (!parseJson(text)) return undefined;
    const { jsonToToon, toonToJson } = await import("../toon.ts");
    const encoded = jsonToToon(text);
    // Repeated keys and odd escapes do not survive the trip.
    const isFaithful = TABLE.test(encoded) && toonToJson(encoded) === minified(text);
    return isFaithful ? [note("JSON, shown as TOON"), encoded] : undefined;
  },
};
