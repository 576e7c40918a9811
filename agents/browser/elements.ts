import type { CDPSession } from "puppeteer-core";

/** What the DOM knows of an element, and the accessibility tree does not. */
export interface Element {
  tag: string;
  attributes: Map<string, string>;
  /** It flows within a line of text. */
  isInline: boolean;
  /** It has a handler for clicks, or a built-in response. */
  isClickable: boolean;
  /** The cursor turns into a hand on it, and not on its parent. */
  isPointed: boolean;
}

const ELEMENT_NODE = 1;

/** The elements of every document that a session reaches, shadow roots included, by backend id. */
export async function elementsOf(session: CDPSession): Promise<Map<number, Element>> {
  const { documents, strings } = await session.send("DOMSnapshot.captureSnapshot", {
    computedStyles: ["display", "cursor"],
  });
  const elements = new Map<number, Element>();
  for (const { nodes, layout } of documents) {
    const styles = new Map(layout.nodeIndex.map((node, at) => [node, layout.styles[at]]));
    const styleOf = (node: number, which: number) => strings[styles.get(node)?.[which] ?? -1];
    const clickable = new Set(nodes.isClickable?.index);
    nodes.backendNodeId?.forEach((id, node) => {
      if (nodes.nodeType![node] !== ELEMENT_NODE) return;
      const pairs = nodes.attributes![node];
      const attributes = new Map<string, string>();
      for (let at = 0; at < pairs.length; at += 2) {
        attributes.set(strings[pairs[at]], strings[pairs[at + 1]] ?? "");
      }
      elements.set(id, {
        tag: strings[nodes.nodeName![node]].toLowerCase(),
        attributes,
        isInline: styleOf(node, 0) === "inline",
        isClickable: clickable.has(node),
        isPointed: styleOf(node, 1) === "pointer" &&
          styleOf(nodes.parentIndex![node], 1) !== "pointer",
      });
    });
  }
  return elements;
}
