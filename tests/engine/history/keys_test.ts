import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { chain } from "../../../engine/history/keys.ts";
import { PIECE } from "../../../engine/pace.ts";

Deno.test("a large result's key does not depend on where its pieces end", async () => {
  for (const shift of [0, 1, 2]) {
    const text = `${"x".repeat(PIECE - shift)}🦴 and the rest`;
    const whole = hash("sha256", `["",null,null,null]${text}`).slice(0, 32);
    assert.equal(await chain("", { text }), whole);
  }
});
