import type { Element } from "./elements.ts";
import { type RawNode, relatedTo } from "./facts.ts";

/** Remembers password fields, because a page can reveal one, or send it in an address. */
export class Passwords {
  readonly #fields = new Set<string>();
  readonly #parameters = new Set<string>();

  /** Whether an element is a password field, or was one. `key` tells it from all others. */
  isField(key: string, { tag, attributes }: Element): boolean {
    const kind = `${attributes.get("type")} ${attributes.get("autocomplete")}`;
    if (tag === "input" && /password/i.test(kind)) {
      this.#fields.add(key);
      if (attributes.get("name")) this.#parameters.add(attributes.get("name")!);
    }
    return this.#fields.has(key);
  }

  /** An address with `***` for each password in it. */
  hiddenIn(address: string): string {
    const url = URL.parse(address);
    if (!url) return address;
    if (url.password) url.password = "***";
    for (const name of this.#parameters) {
      if (url.searchParams.has(name)) url.searchParams.set(name, "***");
    }
    return url.href;
  }
}

/**
 * Chrome's nodes, with `***` for each password in a name or description. Chrome spells a field's
 * value into those of whatever holds the field, or is labelled or described by what holds it.
 */
export function withoutPasswords(
  nodes: RawNode[],
  isPassword: (backendNodeId: number) => boolean,
): RawNode[] {
  const fields = nodes.filter((node) =>
    node.value?.value && isPassword(node.backendDOMNodeId ?? 0)
  );
  if (fields.length === 0) return nodes;
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const held = new Map<number | undefined, RawNode[]>();
  for (const field of fields) {
    for (let node: RawNode | undefined = field; node; node = byId.get(node.parentId ?? "")) {
      const id = node.backendDOMNodeId;
      if (id !== undefined) held.set(id, [...held.get(id) ?? [], field]);
    }
  }
  return nodes.map((node) => {
    const sources = [...relatedTo(node, "labelledby"), ...relatedTo(node, "describedby")];
    const values = [node.backendDOMNodeId, ...sources].flatMap((id) => held.get(id) ?? [])
      .filter((field) => field !== node).map(({ value }) => String(value!.value).trim())
      .filter(Boolean).sort((a, b) => b.length - a.length);
    if (values.length === 0) return node;
    // A name has its runs of spaces folded.
    const spellings = values.map((value) => value.split(/\s+/).map(RegExp.escape).join("\\s+"));
    const pattern = new RegExp(spellings.join("|"), "g");
    const hidden = (text: RawNode["name"]): RawNode["name"] =>
      text?.value ? { ...text, value: String(text.value).replace(pattern, "***") } : text;
    return { ...node, name: hidden(node.name), description: hidden(node.description) };
  });
}
