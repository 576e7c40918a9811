import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { lock } from "../../../engine/compressors/lock.ts";
import { detect } from "../../../engine/compressors/registry.ts";
import { view as viewBy } from "./views.ts";

const view = (text, options) => viewBy(lock, text, options);
const many = (make) => Array.from({ length: 40 }, (_, n) => make(`pkg${n}`, `1.${n}.0`));
const HASH = "0123456789abcdef".repeat(4);
const HOST = "https://packages.example";
const pretty = (value) => JSON.stringify(value, null, 2);
const entry = (name, version) => ({
  version,
  resolved: `${HOST}/${name}.tgz`,
  integrity: `sha512-${HASH}`,
});
const npm = (changes = {}) =>
  pretty({
    lockfileVersion: 3,
    packages: {
      "": { dependencies: { pkg1: "^1.1.0" } },
      ...Object.fromEntries(
        many((name, v) => [`node_modules/${name}`, { ...entry(name, v), ...changes[name] }]),
      ),
    },
  });
const cargo = "version = 4\n\n" +
  many((name, v) => `[[package]]\nname = "${name}"\nversion = "${v}"\nchecksum = "${HASH}"\n`)
    .join("\n");

const FILES = {
  npm: npm(),
  "old npm": pretty({
    lockfileVersion: 1,
    dependencies: {
      outer: {
        ...entry("outer", "1.0.0"),
        dependencies: Object.fromEntries(many((name, v) => [name, entry(name, v)])),
      },
    },
  }),
  Yarn: "# yarn lockfile v1\n\n" +
    many((name, v) => `"${name}@^1":\n  version "${v}"\n  resolved "${HOST}/a#${HASH}"\n`).join(
      "\n",
    ),
  "Yarn 2": "__metadata:\n  version: 8\n\n" +
    many((name, v) => `"${name}@npm:^1":\n  version: ${v}\n  checksum: 10c0/${HASH}\n`).join("\n"),
  pnpm: "lockfileVersion: '9.0'\n\npackages:\n\n" +
    many((name, v) => `  ${name}@${v}:\n    resolution: {integrity: sha512-${HASH}}\n`).join("\n"),
  Cargo: cargo,
  "uv and Poetry": "version = 1\n\n" +
    many((name, v) =>
      `[[package]]\nname = "${name}"\nversion = "${v}"\nwheels = [\n    { url = "${HOST}/a", hash = "sha256:${HASH}" },\n]\n\n[package.extras]\ntest = ["x"]\n`
    ).join("\n"),
  Go: many((name, v) => `${name} v${v} h1:${HASH}=\n${name} v${v}/go.mod h1:${HASH}=`).join("\n"),
  Bundler: "GEM\n  remote: gems\n  specs:\n" +
    many((name, v) => `    ${name} (${v})\n      rack (>= 2.0)`).join("\n"),
  Composer: pretty({
    "content-hash": "0",
    packages: many((name, version) => ({ name, version, dist: { url: HOST, reference: HASH } })),
  }),
};

for (const [tool, text] of Object.entries(FILES)) {
  Deno.test(`${tool}: every name and version stays, and digests and links go`, async () => {
    assert.equal(detect(readInput(text)), lock);
    const shown = await view(text);
    for (const id of many((name, v) => `${name}@${tool === "Go" ? "v" : ""}${v}`)) {
      assert.ok(shown.includes(id), id);
    }
    assert.ok(!shown.includes(HASH) && !shown.includes(HOST));
    assert.equal(await view(`\ufeff${text.replaceAll("\n", "\r\n")}`), shown);
  });
}

Deno.test("deprecations, install scripts and other sources stay with their package", async () => {
  const shown = await view(npm({
    pkg3: { deprecated: "use pkg4" },
    pkg5: { hasInstallScript: true },
    pkg7: { resolved: "http://other.example/pkg7.tgz" },
  }));
  assert.ok(shown.includes('pkg3@1.3.0 ("deprecated": "use pkg4")'));
  assert.ok(shown.includes('pkg5@1.5.0 ("hasInstallScript": true)'));
  assert.ok(shown.includes('pkg7@1.7.0 ("resolved": "http://other.example/pkg7.tgz")'));
});

Deno.test("the project's own packages and the query's matches stay whole", async () => {
  const own = '[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = [\n "pkg1",\n]';
  assert.ok((await view(`${cargo}\n${own}`)).includes(own));
  assert.ok((await view(npm())).includes('"pkg1": "^1.1.0"'));
  assert.ok((await view(npm(), { query: "pkg17" })).includes(`${HOST}/pkg17.tgz`));
});

Deno.test("a cut-off file keeps its packages, and a diff of one is not claimed", async () => {
  assert.match(await view(npm().slice(0, 3000)), /pkg9@1\.9\.0/);
  assert.ok(!lock.detects(readInput(`diff --git a/x b/x\n${cargo}`)));
});
