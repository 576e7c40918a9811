import type { Element } from "./tree.ts";

const LANDMARKS = new Set(["nav", "header", "footer", "aside"]);
const CONTAINERS = new Set(["div", "ul", "ol", "section", "table", "form", "details"]);
const CHROME_NAME =
  /(?:^|[^a-z])(?:(?:top|sub|main|site)?(?:nav(?:bar|igation)?|menu)|sidebar|breadcrumbs?|footer|banner|contentinfo|toc)(?![a-z])/i;
/** A name alone is no proof: chrome is also mostly links. A table of contents is little else. */
const MIN_LINKED = { named: 0.5, contents: 0.9 };
/** A shorter list of links is a byline or a cross-reference. */
const MIN_CONTENTS_CHARS = 100;
/** Links that are this share of a page's text are what it is for, as in an index. */
const MAX_PAGE_SHARE = 0.7;

/** Whether an element is there to get around the site or the page, and says nothing of its own. */
export function isChrome(element: Element, page: Element): boolean {
  const { name, attributes, chars, linked, anchored, hasContent } = element;
  if (hasContent || chars === 0 || chars > page.chars * MAX_PAGE_SHARE) return false;
  if (linked < chars * MIN_LINKED.named) return false;
  if (LANDMARKS.has(name)) return true;
  if (!CONTAINERS.has(name)) return false;
  const isContents = name === "ul" && chars >= MIN_CONTENTS_CHARS &&
    (element.inHeader || anchored >= chars * MIN_LINKED.contents);
  return isContents || CHROME_NAME.test(`${attributes.role} ${attributes.id} ${attributes.class}`);
}
