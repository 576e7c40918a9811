/** A TOML value on one line. JSON's strings, numbers and booleans are TOML already. */
export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  if (typeof value !== "object" || !value) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${tomlKey(key)}=${inlineToml(item)}`);
  return `{${pairs.join(",")}}`;
}

/** A key, in quotes if it needs them. */
export function tomlKey(key: string | number): string {
  return /^[\w-]+$/.test(`${key}`) ? `${key}` : JSON.stringify(key);
}
