import assert from "node:assert/strict";
import * as fc from "fast-check";
import { groupUnderPaths } from "../../../engine/compressors/paths.ts";

const ROOT = "/home/dev/projects/shop/packages/server/";

/** Reads a layout back as its reader would. */
function expand(lines) {
  let [root, file] = ["", ""];
  return lines.flatMap((line, at) => {
    if (file && /^\d+[:-]/.test(line)) return file + line.match(/[:-]/)[0] + line;
    if (line === "--") return line;
    file = "";
    if (/^\S+\/$/.test(line) && lines[at + 1]?.startsWith(" ")) return (root = line) && [];
    if (root && line.startsWith(" ")) {
      line = root + (/^ [^\s/:]+\.ts /.test(line) ? ":" + line : line.slice(1));
    } else root = "";
    if (/^[^\s:]+:$/.test(line)) return (file = line.slice(0, -1)) && [];
    const [, folder, names] = /^(\S+\/): (.*)/.exec(line) ?? [];
    return folder ? names.split(" ").map((name) => folder + name) : line;
  });
}

Deno.test("any mix of hits, paths and other lines can be read back exactly", () => {
  const path = fc.constantFrom("a.ts", "a-1-b.ts", "lib/c.ts", "lib/d.ts").map((p) => ROOT + p);
  const hits = fc.tuple(path, fc.nat(99), fc.constantFrom("", "  x = y[1:2:3]", "b.ts:4:z"))
    .map(([p, n, text]) => [`${p}-${n}-${text}`, `${p}:${n + 1}:${text}`]);
  const other = fc.constantFrom("--", "", "7:not a hit", " indented", "Done in 3s");
  let changed = 0;
  fc.assert(
    fc.property(fc.array(fc.oneof(hits, path, path, other), { size: "medium" }), (nested) => {
      const lines = nested.flat();
      const grouped = groupUnderPaths(lines);
      if (grouped.join() !== lines.join()) changed++;
      assert.deepEqual(expand(grouped), lines);
    }),
    { seed: 1, numRuns: 300 },
  );
  assert.ok(changed > 100);
});

Deno.test("separators and notes stay inside a file's hits", () => {
  const [file, note] = [String.raw`C:\dev\shop\server\cart.cs`, "[12-40 same as above]"];
  assert.deepEqual(
    groupUnderPaths([`${file}:11:\ta`, note, `${file}-41-b`, "--", `${file}:90:c`]),
    [`${file}:`, "11:\ta", note, "41-b", "--", "90:c"],
  );
});

Deno.test("relative matches and absolute context are one file", () => {
  assert.deepEqual(
    groupUnderPaths([`${ROOT}lib/c.ts-1-a`, "lib/c.ts:2:b", `${ROOT}lib/c.ts-3-c`]),
    [`${ROOT}lib/c.ts:`, "1-a", "2:b", "3-c"],
  );
});

Deno.test("source, prose and times that look like paths or hits stay as they are", () => {
  const each = (make) => ["one", "two", "three", "four", "five"].map(make);
  for (
    const lines of [
      each((n) => `\t"example.com/shop/server/${n}"`),
      each((n) => `build/server/objects/${n}.o: ${n}.c`),
      each((n) => `//server/packages/shop/${n}`),
      each((n) => `packages/server/build/*.${n}`),
      each((n) => `2026-03-01T10:00:00 ${n}`),
      each((n) => `https://example.com:443/docs/${n}`),
      ["const expected = `", ...each((n) => `${ROOT}a.ts:1:${n}`), "`;"],
      ["```text", ...each((n) => ROOT + n), "```"],
      ["a/b", "a/c", "a/d"],
    ]
  ) assert.deepEqual(groupUnderPaths(lines), lines);
});
