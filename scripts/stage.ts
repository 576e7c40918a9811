// Builds the JSR package in dist/jsr, or in the folder given. The binary is compiled from it too.
// It is a bundle, as npm imports in a JSR package fail beside a user's package.json.
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import { deno, ROOT } from "./stage/deno.ts";
import { notices } from "./stage/notices.ts";
import { writeTypes } from "./stage/types.ts";
import { embedWasm } from "./stage/wasm.ts";

const SOURCES = ["agents", "cli", "engine", "gateway", "hooks", "main.ts", "deno.lock"];

/** The program's name is computed, so that whoever imports the library never fetches it. */
const ENTRY = `// @ts-self-types="./library.d.ts"
export * from "./library.js";

if (import.meta.main) import(import.meta.resolve("./main.js"));

// Never called: it makes Deno fetch the worker now, and not in the middle of a request.
() => import("./worker.js");
`;

const stage = resolve(Deno.args[0] ?? join(ROOT, "dist/jsr"));
if (existsSync(stage) && readdirSync(stage).length && !existsSync(join(stage, "library.js"))) {
  console.error(`${stage} holds other files. Name a new or empty folder.`);
  Deno.exit(2);
}
const work = Deno.makeTempDirSync({ prefix: "caveman-stage-" });
try {
  await copySource(work);
  const built = await bundle(work);
  rmSync(stage, { recursive: true, force: true });
  cpSync(built, stage, { recursive: true });
} finally {
  rmSync(work, { recursive: true });
}
const { name, version, license } = manifest;
// Hooks and servers start from the second, which does not load the library first.
const exports = { ".": "./mod.js", "./main": "./main.js" };
// Otherwise dist/ would be left out, as git ignores it.
const publish = { exclude: ["!."] };
write(stage, "deno.json", JSON.stringify({ name, version, license, exports, publish }));
write(stage, "mod.js", ENTRY);
write(stage, "NOTICES.txt", await notices());
for (const file of ["README.md", "LICENSE"]) cpSync(join(ROOT, file), join(stage, file));
console.log(stage);

/** The source, with its three entry points at the top: main, library and worker. */
async function copySource(copy: string): Promise<void> {
  for (const each of SOURCES) cpSync(join(ROOT, each), join(copy, each), { recursive: true });
  // The types of web-tree-sitter name a type that they do not declare.
  const compilerOptions = { skipLibCheck: true };
  write(
    copy,
    "deno.json",
    JSON.stringify({ ...manifest, exports: "./library.ts", compilerOptions }),
  );
  write(copy, "library.ts", read(ROOT, "mod.ts").replace(/^if \(import\.meta\.main\).*/m, ""));
  write(copy, "worker.ts", `import "./engine/worker.ts";`);
  await embedWasm(copy);
}

/** Resolves to the folder of the bundle. */
async function bundle(copy: string): Promise<string> {
  const code = join(copy, "code");
  // No --minify: it inlines a `using` that is read once, which then is never disposed of.
  const options = ["--platform=deno", "--code-splitting", `--outdir=${code}`];
  await deno(copy, "bundle", ...options, "main.ts", "library.ts", "worker.ts");
  for (const file of readdirSync(code)) {
    write(code, file, relocated(withLazyRequire(read(code, file))));
  }
  await writeTypes(copy, code);
  return code;
}

/** Every entry imports the bundler's `require`. Making it at once would cost each hook 9 ms. */
function withLazyRequire(code: string): string {
  return code.replace(
    /^import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(import\.meta\.url\);$/m,
    'var __require = (id) => process.getBuiltinModule("node:module").createRequire(import.meta.url)(id);',
  );
}

/**
 * Code that still works at an `https:` address, where `createRequire` and its kin would throw,
 * and that names its modules without this machine's folders.
 */
function relocated(code: string): string {
  return code
    .replace(/^( *(?:\/\/ |(?:async )?"))\.\.\/\S*?\/npm\/[^/]+\//gm, "$1npm:")
    .replaceAll('new URL("./worker.ts",', 'new URL("./worker.js",')
    .replaceAll("(import.meta.url)", '("file:///C:/caveman/bundle.js")');
}

function read(folder: string, file: string): string {
  return Deno.readTextFileSync(join(folder, file));
}

function write(folder: string, file: string, text: string): void {
  Deno.writeTextFileSync(join(folder, file), text);
}
