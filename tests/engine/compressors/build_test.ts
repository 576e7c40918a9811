import assert from "node:assert/strict";
import { build } from "../../../engine/compressors/build.ts";
import { readInput } from "../../../engine/compressors/input.ts";
import { fixture, many, view as viewBy } from "./views.ts";

const view = async (lines, options) => (await viewBy(build, lines.join("\n"), options)).split("\n");
const compiling = many(30, (n) => `   Compiling part${n} v1.0.${n}`);

Deno.test("a failed build keeps its errors and its exit, and counts its steps", async () => {
  const text = fixture("build");
  const shown = (await view([text])).join("\n");
  for (const fact of ["31 × Building", "zmain.c", "5:10 error: ‘missing’ undeclared", "Error 2"]) {
    assert.ok(shown.includes(fact), fact);
  }
  assert.ok(shown.length < text.length / 8);
});

Deno.test("the steps of many tools are counted, even for a package named error", async () => {
  const steps = [
    (n) => `npm http fetch GET 200 https://example.com/http-errors ${n}ms`,
    (n) => `Requirement already satisfied: error-kit${n} in ./lib (1.0)`,
    (n) => `Setting up libgpg-error${n}:amd64 (1.46-1) ...`,
    (n) => `gcc -Werror -c part${n}.c`,
    (n) => `[INFO] Downloaded from central: https://example.com/part${n}.pom (2 kB at 9 kB/s)`,
    (n) => `> Task :part${n}:compileJava UP-TO-DATE`,
    (n) => `#7 ${n}.25 Collecting part${n}`,
  ];
  for (const step of steps) {
    const lines = [...many(30, step), "All done"];
    assert.ok(build.detects(readInput(lines.join("\n"))), step(1));
    assert.match((await view(lines)).join("\n"), /^\[lines 1-30: 30 × [\w ]+\]\nAll done$/);
  }
});

Deno.test("a step that went wrong stays, and so does the step before an error", async () => {
  const news = [
    ["npm http fetch GET 404 https://example.com/left-pad 9ms"],
    ["> Task :app:processResources", "> Task :app:compileJava FAILED"],
    ["Building wheel for lxml (setup.py)", "error: subprocess-exited-with-error"],
  ];
  for (const lines of news) {
    assert.deepEqual((await view([...compiling, ...lines, ...compiling])).slice(1, -2), lines);
  }
});

Deno.test("the last step of a build that stopped, and the query's match, stay", async () => {
  const shown = await view(compiling, { query: "part17" });
  assert.deepEqual(shown.filter((line) => line[0] !== "["), [compiling[17], compiling[29]]);
});

Deno.test("an unknown tool's lines are counted on request, but an agent sees them", async () => {
  const assets = many(30, (n) => `wrote dist/page-${n}.js ${n} kB`);
  const lines = [...compiling, ...assets, "Done"];
  assert.match((await view(lines)).join("\n"), /28 × "wrote \* kB"/);
  assert.deepEqual((await view(lines, { forAgent: true })).slice(1), [...assets, "Done"]);
});
