import type { Json } from "../json.ts";
import type { Usage } from "./protocol.ts";

/** The count at a path of keys, if there is one. */
export function countAt(value: Json | undefined, ...path: string[]): number | undefined {
  const count = path.reduce((at, key) => at?.get(key), value)?.value;
  return Number.isSafeInteger(count) && (count as number) >= 0 ? count as number : undefined;
}

/** The sum of the counts that are known, if any is. */
export function sumOf(counts: (number | undefined)[]): number | undefined {
  const known = counts.filter((count) => count !== undefined);
  return known.length ? known.reduce((sum, count) => sum + count) : undefined;
}

/** The elements of the array under a key. */
export function itemsAt(value: Json | undefined, key: string): Json[] {
  return value?.get(key)?.items ?? [];
}

/** What a block or item says that it is. */
export function typeOf(value?: Json): string | undefined {
  return value?.get("type")?.string;
}

/** Whether a field is there and not null. */
export function isSet(value?: Json): value is Json {
  return value !== undefined && value.raw !== "null";
}

/** Content that is one string, or the texts of those of its parts that have this type. */
export function textsOf(content: Json | undefined, type: string): (Json | undefined)[] {
  if (!content || content.isString) return [content];
  return content.items.filter((part) => typeOf(part) === type).map((part) => part.get("text"));
}

/** Figures from a provider whose `input` includes the cache's tokens. */
export function withoutCache(usage: Partial<Usage>): Partial<Usage> {
  const { input, cacheRead = 0, cacheWrite = 0 } = usage;
  if (input === undefined) return usage;
  return { ...usage, cacheRead, cacheWrite, input: Math.max(0, input - cacheRead - cacheWrite) };
}

/** How many of a response's `input_transformations` blame a changed history, if it has the list. */
export function prefixFaultsOf(response: Json): number | undefined {
  const list = response.get("input_transformations");
  if (!isSet(list)) return undefined;
  return list.items.filter((each) => each.get("reason")?.string?.startsWith("prefix_")).length;
}

/** The model that a path names, in the pattern's first group. */
export function modelIn(path: string, pattern: RegExp): string | undefined {
  const model = pattern.exec(path)?.[1];
  return model && decodeURIComponent(model);
}
