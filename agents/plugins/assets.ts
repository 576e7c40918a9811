/** The text of a plugin in this folder. */
export function readPlugin(asset: string): Promise<string> {
  return Deno.readTextFile(new URL(asset, import.meta.url));
}
