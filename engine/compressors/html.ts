import type { Compressor } from "./compressor.ts";

/** A page may follow comments, an XML declaration, or the headers that `curl -i` prints. */
const HEADERS = /^(?:HTTP\/[\d.]+ \d{3}.*\n(?:[\w-]+:.*\n)*\n)+/;
const PROLOGUE = /<!--[^]*?-->|<\?xml[^>]*>/g;
const PAGE = /^<(?:!doctype html|html|head|body)[\s>]/i;
const FRAGMENT = /^<(?:div|section|article|main|table|[uo]l|p|h[1-6]|meta|title|header|nav)[\s>]/i;
/** Markdown may open with tags, and a template is source code. */
const NOT_A_FRAGMENT = /^(?:#{1,6} |```)|\{[{%]|<[%?]/m;
const SAMPLE_CHARS = 4000;

/** HTML, as readable text with its headings, lists, tables, links and code. */
export const html: Compressor = {
  name: "html",
  safety: "S4",
  detects({ text }) {
    const sample = text.slice(0, SAMPLE_CHARS).replace(HEADERS, "").trimStart();
    if (!sample.startsWith("<")) return false;
    const start = sample.replace(PROLOGUE, "").trimStart();
    return PAGE.test(start) ||
      (FRAGMENT.test(start) && !NOT_A_FRAGMENT.test(start) && text.trimEnd().endsWith(">"));
  },
  async compress({ text }, options) {
    const { pageView } = await import("./html/view.ts");
    const headers = HEADERS.exec(text.slice(0, SAMPLE_CHARS))?.[0] ?? "";
    const view = pageView(text, headers.length, options);
    return view && headers ? [headers.trimEnd(), ...view] : view;
  },
};
