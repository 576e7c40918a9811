import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "./support/cli.ts";

/** A folder imports only itself and folders of a lower rank. */
const RANKS = { engine: 0, gateway: 1, agents: 2, hooks: 2, cli: 3 };
const IMPORT = /(?:\bfrom|\bimport)\s*\(?\s*"([^"]+)"/g;

const sources = Object.keys(RANKS)
  .filter((folder) => readdirSync(ROOT).includes(folder))
  .flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
  )
  .map((path) => ({ path, text: Deno.readTextFileSync(join(ROOT, path)) }));

const folderOf = (path) => path.split("/")[0];

/** What a file imports: packages by name, our own files by their path from the root. */
function importsOf({ path, text }) {
  return [...text.replace(/^\s*\*.*$/gm, "").matchAll(IMPORT)].map(([, name]) =>
    name.startsWith(".") ? posix.join(path, "..", name) : name
  );
}

Deno.test("imports point one way: cli, then agents and hooks, then gateway, then engine", () => {
  const edges = sources.flatMap((file) => importsOf(file).map((target) => [file.path, target]));
  assert.ok(edges.some(([from, to]) => folderOf(from) === "cli" && folderOf(to) === "engine"));
  const ranks = { ...RANKS, "mod.ts": 4, "main.ts": 4, tests: 4 };
  assert.deepEqual(edges.filter(([from, to]) => ranks[folderOf(to)] > ranks[folderOf(from)]), []);
});

Deno.test("the engine uses no network, child process or environment", () => {
  const outside =
    /\bfetch\(|Deno\.(serve|listen|connect|Command|env)\b|"node:(https?|net|child_process)"/;
  const engine = sources.filter(({ path }) => folderOf(path) === "engine");
  assert.deepEqual(engine.filter(({ text }) => outside.test(text)).map(({ path }) => path), []);
});

Deno.test("one module imports commander", () => {
  const users = sources.filter((file) => importsOf(file).includes("commander"));
  assert.deepEqual(users.map(({ path }) => path), ["cli/args.ts"]);
});
