import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { grammarWasm, parserWasm } from "../../engine/assets.ts";

/**
 * Replaces `engine/assets.ts` in a copy of the source. A package has no files to read, so each
 * WebAssembly binary becomes a module of its own, loaded when it is asked for.
 */
export async function embedWasm(copy: string): Promise<void> {
  const parser = embed(copy, "parser", await parserWasm());
  const grammars = [];
  for (const name of await grammarNames()) {
    grammars.push(`"${name}": () => ${embed(copy, name, await grammarWasm(name))}`);
  }
  Deno.writeTextFileSync(
    join(copy, "engine/assets.ts"),
    `import { gunzipSync } from "node:zlib";
    type Packed = Promise<{ default: string }>;
    const GRAMMARS: Record<string, () => Packed> = { ${grammars.join(", ")} };
    const unpack = async (packed: Packed): Promise<Uint8Array<ArrayBuffer>> =>
      new Uint8Array(gunzipSync(Uint8Array.fromBase64((await packed).default)));
    export const parserWasm = () => unpack(${parser});
    export const grammarWasm = (name: string) => unpack(GRAMMARS[name]());`,
  );
}

/** Writes the module, and returns the expression that imports it. */
function embed(copy: string, name: string, wasm: Uint8Array): string {
  const file = `wasm_${name}.ts`;
  const source = `export default "${gzipSync(wasm).toString("base64")}" as string;`;
  Deno.writeTextFileSync(join(copy, "engine", file), source);
  return `import("./${file}")`;
}

async function grammarNames(): Promise<string[]> {
  await import("@vscode/tree-sitter-wasm/package.json", { with: { type: "json" } });
  const folder = new URL("wasm", import.meta.resolve("@vscode/tree-sitter-wasm/package.json"));
  return readdirSync(folder).flatMap((file) => /^tree-sitter-(.+)\.wasm$/.exec(file)?.[1] ?? []);
}
