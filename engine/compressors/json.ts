import type { Compressor } from "./compressor.ts";
import { minified, parseJson } from "./json/parse.ts";
import { JsonView } from "./json/view.ts";

/** One JSON document, pretty or on one line. Arrays and maps, at any depth, are runs of records. */
export const json: Compressor = {
  name: "json",
  safety: "S4",
  detects: ({ text }) =>
    /^\s*(?:\{\s*"|\[\s*(?:[[{"]|-?[\d.]+\s*,))/.test(text) && /[\]}]$/.test(text.trimEnd()),
  compress({ text }, options) {
    const root = parseJson(text);
    return root && new JsonView(text, options).of(root);
  },
  tighten: ({ text }) => parseJson(text) && [minified(text)],
};
