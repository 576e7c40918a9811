import type { Element } from "./elements.ts";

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
