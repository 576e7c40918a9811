import assert from "node:assert/strict";
import { join } from "node:path";
import product from "../deno.json" with { type: "json" };
import tests from "./deno.json" with { type: "json" };
import { ROOT } from "./support/cli.ts";

/** Each package in a lock file, as `name@version` without its peers. */
const lockedBy = (file) =>
  Object.keys(JSON.parse(Deno.readTextFileSync(join(ROOT, file))).npm)
    .map((id) => /^.[^@]*@[^_]+/.exec(id)[0]);

Deno.test("users download no package that only the tests need", () => {
  const isShipped = (name) => lockedBy("deno.lock").some((id) => id.startsWith(`${name}@`));
  assert.deepEqual(Object.keys(tests.imports).filter(isShipped), []);
});

Deno.test("the tests run with the versions and settings that users get", () => {
  const tested = lockedBy("tests/deno.lock");
  assert.deepEqual(lockedBy("deno.lock").filter((id) => !tested.includes(id)), []);
  assert.deepEqual(tests.unstable, product.unstable);
});
