import { marked, type Token } from "marked";

/** Something that a shorter memory file must still have. */
export interface Anchor {
  kind: "front matter" | "heading" | "code" | "link" | "path";
  text: string;
}

const FRONT_MATTER = /^---\n[^]*?\n---(?=\n|$)/;
const URL_IN_HTML = /\b(?:href|src)=["']([^"']+)|(https?:\/\/[^\s"'<>]+)/g;
/** A word with a slash, an `@` import, a dotfile, or a name with an extension. */
const PATH = /[\\/].|.[\\/]|^[@.]\w|\w\w\.[a-z]\w{0,7}$/i;
/** Slashes that join words of a sentence. */
const NOT_A_PATH = /^(and\/or|either\/or|he\/she|s\/he|yes\/no|n\/a|w\/o?|[\d/]+)$/i;

/** What `original` has of code, links, paths and headings, and `draft` has lost or changed. */
export function lostIn(draft: string, original: string): Anchor[] {
  const kept = anchorsOf(draft);
  const keys = new Set(kept.map(keyOf));
  // A path may be put in backticks.
  for (const { kind, text } of kept) if (kind === "code") keys.add(keyOf({ kind: "path", text }));
  // Headings give the rules below them their scope, so each must stay, and in its order.
  const headings = kept.filter(({ kind }) => kind === "heading").map(({ text }) => text);
  let next = 0;
  const lost = anchorsOf(original).filter((anchor) => {
    if (anchor.kind !== "heading") return !keys.has(keyOf(anchor));
    const at = headings.indexOf(anchor.text, next);
    next = Math.max(next, at + 1);
    return at < 0;
  });
  return [...new Map(lost.map((anchor) => [keyOf(anchor), anchor])).values()];
}

function keyOf({ kind, text }: Anchor): string {
  return `${kind} ${text}`;
}

function anchorsOf(markdown: string): Anchor[] {
  const [front = ""] = FRONT_MATTER.exec(markdown) ?? [];
  const anchors: Anchor[] = front ? [{ kind: "front matter", text: front }] : [];
  marked.walkTokens(marked.lexer(markdown.slice(front.length)), (token) => {
    for (const anchor of anchorsIn(token)) anchors.push(anchor);
  });
  return anchors;
}

function anchorsIn(token: Token): Anchor[] {
  switch (token.type) {
    case "heading":
      return [{ kind: "heading", text: `${"#".repeat(token.depth)} ${token.text}` }];
    case "code":
    case "codespan":
      return [{ kind: "code", text: token.text }];
    case "link":
    case "image":
    case "def":
      return [{ kind: "link", text: token.href }];
    case "html":
      return [
        // Tools find their own sections by comments such as <!-- BEGIN … -->.
        ...token.raw.startsWith("<!--") ? [{ kind: "code", text: token.raw.trim() } as const] : [],
        ...[...token.raw.matchAll(URL_IN_HTML)]
          .map(([, target, url]): Anchor => ({ kind: "link", text: target ?? url })),
        ...pathsIn(token.raw.replace(/<[^<>]*>/g, " ")),
      ];
    // Emphasis would split `src/__tests__/a.ts`, so paths are read from whole runs of text.
    case "paragraph":
    case "text":
    case "table":
      return "tokens" in token || token.type === "table" ? pathsIn(withoutMarkup(token.raw)) : [];
    default:
      return [];
  }
}

/** Code and links are anchors of their own. */
function withoutMarkup(raw: string): string {
  return raw.replace(/`[^`]*`|\]\([^()\s]*\)|https?:\/\/\S+|<[^<>]*>/g, " ");
}

function pathsIn(text: string): Anchor[] {
  return text.split(/[\s,;!?"'()[\]|“”，。、]+/)
    .map((word) => word.replace(/[.:]{1,3}$/, "").replace(/^(\*\*?)([^*]+)\1$/, "$2"))
    .filter((word) => PATH.test(word) && !NOT_A_PATH.test(word))
    .map((word) => ({ kind: "path", text: word }));
}
