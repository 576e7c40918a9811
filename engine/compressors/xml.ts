import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";

/** A document's start, where its prolog and root are. */
const SAMPLE_CHARS = 4000;
/** With no prolog, a sample has this many tags. An agent's wrapper around a text has a few. */
const MIN_TAGS = 12;
const ROOT_AND_CHILD = /^\s*(?:<!--[^]*?-->\s*)?<[A-Za-z_][\w:.-]*(?:\s[^<>]*)?>\s*<[\w!]/;
/** Pages, and the templates of web frameworks. */
const HTML_ROOT =
  /^\s*(?:<[?!][^<>]*>\s*)*<(?:html|head|body|div|span|p|ul|table|section|main|nav|form|template|script|style)[\s>]/i;

/** XML, pretty or on one line. Elements that repeat, at any depth, are runs of records. */
export const xml: Compressor = {
  name: "xml",
  safety: "S4",
  detects({ text }) {
    const sample = text.slice(0, SAMPLE_CHARS);
    if (!/^\s*</.test(sample) || HTML_ROOT.test(sample)) return false;
    return /^\s*<\?xml\s/.test(sample) ||
      (ROOT_AND_CHILD.test(sample) && sample.split("<").length > MIN_TAGS && !/=\{/.test(sample));
  },
  ...onFirstUse(() => import("./xml/compress.ts")),
};
