import { existsSync, globSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { deno } from "./deno.ts";

const OWN_MODULE = /(from |import\()"(\.[^"]+)\.ts"/g;
/** The first line, which names the module by its path on this machine, and imports of no name. */
const NOT_TYPES = /^(\/\/\/ <amd-module.*|import "[^"]+";)\n/gm;

/**
 * Writes the declarations that `library.ts` reaches, a file for each module.
 * `deno bundle --declaration` would leave imports of files that are not in the package.
 */
export async function writeTypes(copy: string, target: string): Promise<void> {
  const emitted = join(copy, "types");
  const modules = ["library.ts", ...globSync("engine/**/*.ts", { cwd: copy })];
  await deno(copy, "transpile", "--declaration", "--outdir", emitted, ...modules);
  const keep = (file: string): void => {
    if (existsSync(join(target, file))) return;
    const text = Deno.readTextFileSync(join(emitted, file)).replace(NOT_TYPES, "");
    mkdirSync(dirname(join(target, file)), { recursive: true });
    Deno.writeTextFileSync(join(target, file), text.replace(OWN_MODULE, '$1"$2.d.ts"'));
    for (const [, , path] of text.matchAll(OWN_MODULE)) keep(join(dirname(file), `${path}.d.ts`));
  };
  keep("library.d.ts");
}
