import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { encodePaced, PIECE } from "../../engine/pace.ts";
import { Json, splice } from "../../gateway/json.ts";

const encode = (text) => new TextEncoder().encode(text);
const parse = (text) => Json.parse(encode(text));
const seeded = { seed: 7, numRuns: 400 };

function assertReads(json, value) {
  assert.deepEqual(json.value, value);
  assert.equal(json.string, typeof value === "string" ? value : undefined);
  assert.equal(json.items.length, Array.isArray(value) ? value.length : 0);
  if (Array.isArray(value)) value.forEach((item, i) => assertReads(json.items[i], item));
  else if (value && typeof value === "object") {
    for (const [key, member] of Object.entries(value)) assertReads(json.get(key), member);
  }
}

Deno.test("every value is found where JSON.parse finds it", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.constantFrom("", "\t", " \r\n"), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      assertReads(parse(text), JSON.parse(text));
    }),
    seeded,
  );
});

Deno.test("the scanner accepts the structures that JSON.parse accepts, and no others", () => {
  const tokens = fc.constantFrom(
    ..."{}[],: ",
    '"a"',
    '"a":',
    '"\\\\"',
    '"\\""',
    "1",
    "-0.5e3",
    "0",
    "null",
    "tru",
  );
  const accepts = (read) => {
    try {
      return read() !== undefined;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(fc.array(tokens, { maxLength: 7 }), (parts) => {
      const text = parts.join("");
      assert.equal(accepts(() => parse(text)), accepts(() => JSON.parse(text)), text);
    }),
    { ...seeded, numRuns: 20_000 },
  );
});

Deno.test("escaped and repeated keys read as in JSON.parse", () => {
  assert.equal(parse('{"type":1,"\\u0074ype":2}').get("type").value, 2);
});

Deno.test("nesting 100,000 deep is scanned, and a value beside it replaced", () => {
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  const body = encode(`{"é":${deep},"b":"🦴"}`);
  const spliced = splice(body, [{ at: Json.parse(body).get("b"), bytes: encode("1") }]);
  assert(new TextDecoder().decode(spliced) === `{"é":${deep},"b":1}`);
});

Deno.test("a long string reads the same in pieces, wherever a piece ends", async () => {
  const unit = 'é🦴\\\\\\"\\ud83e\\uddb4\\n\ufeffplain';
  for (let shift = 0; shift <= encode(unit).length; shift++) {
    const text = `"${"x".repeat(PIECE - shift)}${unit.repeat(3)}"`;
    const read = await parse(text).pacedString();
    assert(read.text === JSON.parse(text), `shifted by ${shift}`);
    assert(Buffer.from(await encodePaced(read)).equals(encode(read.text)), `shifted by ${shift}`);
  }
  assert.equal(await parse(`"${"x".repeat(PIECE)}\\q"`).pacedString(), undefined);
});
