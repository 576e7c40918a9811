import assert from "node:assert/strict";
import { diff } from "../../../engine/compressors/diff.ts";
import { claims, fixture, many, view } from "./views.ts";

function patch(path, body) {
  const count = (sign) => body.filter((line) => line[0] !== sign).length;
  const header = [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`];
  return [...header, `@@ -1,${count("+")} +1,${count("-")} @@`, ...body].join("\n");
}
const context = many(5, (n) => ` const unchanged${n} = compute(${n});`);

Deno.test("every changed line of source stays, and far context goes", async () => {
  const changes = ["--- a comment in SQL", "+++ counter;"];
  const shown = await view(diff, patch("a.sql", [...context, ...changes, ...context]));
  assert.ok(shown.includes(changes.join("\n")) && !shown.includes("unchanged"));
  assert.ok(
    claims(diff, fixture("diff")) && (await view(diff, fixture("diff"))).includes(": context"),
  );
});

Deno.test("a lock file is folded to its counts and its few changed versions", async () => {
  const bump = [' "node_modules/ms": {', '-  "version": "2.0.0",', '+  "version": "2.1.3",'];
  const noise = many(50, (n) => `+  "integrity": "sha512-${n}",`);
  const shown = await view(diff, patch("package-lock.json", [...bump, ...noise]));
  assert.ok(shown.includes(bump.join("\n")) && shown.includes("generated, +50 -0"));
});

Deno.test("messages between patches and changed words are not taken for context", async () => {
  const commit = (n) => `commit abcdef${n}\n\n    Subject ${n}\n\n    Why ${n}\n`;
  const words = "  return [-old-]{+new+};";
  const file = patch("a.ts", [...context, words, ...context]);
  const shown = await view(diff, [commit(1), file, "", commit(2), file].join("\n"));
  for (const fact of [commit(1), commit(2), words]) assert.ok(shown.includes(fact), fact);
});

Deno.test("a test run that prints a diff is no diff", () => {
  assert.ok(!claims(diff, `FAIL cart\n${patch("a.ts", ["-a", "+b"])}`));
});

Deno.test("a diff of two files names both, however alike their names", async () => {
  const header = (sign, name) => `${sign} ${name}\t2027-01-02 10:23:04.000000000 +0000`;
  const lines = [header("---", "v1.txt"), header("+++", "v2.txt"), "@@ -1 +1 @@", "-a", "+b"];
  assert.ok((await view(diff, lines.join("\n"))).includes("--- v1.txt"));
});
