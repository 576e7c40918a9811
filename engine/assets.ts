/**
 * The one module that loads embedded assets, because a checkout, a binary and a package each hold
 * them differently. Nothing is read until it is asked for.
 */

/** The WebAssembly of tree-sitter itself. */
export function parserWasm(): Promise<Uint8Array<ArrayBuffer>> {
  return read("web-tree-sitter/web-tree-sitter.wasm");
}

/** The WebAssembly of a tree-sitter grammar, such as `go` or `c-sharp`. */
export async function grammarWasm(name: string): Promise<Uint8Array<ArrayBuffer>> {
  // A global install can locate a package's files only once something in it has been imported.
  await import("@vscode/tree-sitter-wasm/package.json", { with: { type: "json" } });
  return read(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
}

function read(specifier: string): Promise<Uint8Array<ArrayBuffer>> {
  return Deno.readFile(new URL(import.meta.resolve(specifier)));
}
